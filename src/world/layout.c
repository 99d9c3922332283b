#include "world/layout.h"

#include "world/built/built.h"

gn_result gn_check_mesh(const gpu *g, const gn_mesh_desc *d, bool has_indices) {
    REQUIRE(g, d->triangle_count >= 1 && d->triangle_count <= GN_MAX_TRIANGLES,
            "desc.triangle_count is %u, not 1 to %d", d->triangle_count, GN_MAX_TRIANGLES);
    REQUIRE(g, d->vertex_count >= 1 && d->vertex_count <= 3 * GN_MAX_TRIANGLES,
            "desc.vertex_count is %u, not 1 to %d", d->vertex_count, 3 * GN_MAX_TRIANGLES);
    REQUIRE(g, d->index_type == VK_INDEX_TYPE_UINT16 || d->index_type == VK_INDEX_TYPE_UINT32,
            "desc.index_type is neither UINT16 nor UINT32");
    REQUIRE(g, has_indices || d->vertex_count >= 3 * d->triangle_count,
            "desc.vertex_count is %u, too few for %u triangles without indices", d->vertex_count,
            d->triangle_count);
    REQUIRE(g, (uint32_t)d->opacity <= GN_OPACITY_TRANSLUCENT, "desc.opacity is no gn_opacity");
    REQUIRE(g, d->alpha >= 0 && d->alpha <= 1, "desc.alpha is %g, not 0 to 1", d->alpha);
    REQUIRE(g, isfinite(d->alpha_cutoff), "desc.alpha_cutoff is not finite");
    for (int i = 0; i < 3; i++)
        REQUIRE(g, d->transmittance[i] >= 0 && d->transmittance[i] <= 1,
                "desc.transmittance[%d] is %g, not 0 to 1", i, d->transmittance[i]);
    return GN_SUCCESS;
}

// A copy of the mesh takes all up to the end of the vertices, and shares the rest.
world_mesh gn_lay_out_mesh(const gn_mesh_desc *d, const mesh_arrays *arrays) {
    world_mesh mesh = {.vertex_count = arrays->vertex_count,
                       .triangle_count = d->triangle_count,
                       .opacity = d->opacity,
                       .is_fringed = d->opacity == GN_OPACITY_TRANSLUCENT && d->alpha_is_coverage,
                       .is_tinted = is_tinted(d),
                       .is_thin = d->thin,
                       .corner_stride = (arrays->has_uvs ? 3u : 0) + (arrays->has_tints ? TINT_STRIDE : 0) +
                                        (arrays->has_alphas ? 2u : 0),
                       .corner_flags = (arrays->has_tints ? ALPHA_TINTED_VERTICES : 0) |
                                       (arrays->has_alphas ? ALPHA_AT_VERTICES : 0),
                       .deformable = d->deformable};
    VkDeviceSize size = 0, vertices = arrays->vertex_count, triangles = d->triangle_count;
    // An upload stops only between vertices, if they start at a multiple of their size.
    gpu_pack(&size, align_up(sizeof(alpha_record), sizeof(vec3[4])));
    mesh.positions_at = gpu_pack(&size, vertices * sizeof(vec3));
    mesh.normals_at = arrays->has_normals ? gpu_pack(&size, vertices * sizeof(vec3)) : 0;
    mesh.indices_at = gpu_pack(&size, triangles * 3 * sizeof(uint32_t));
    mesh.sources_at = arrays->has_sources ? gpu_pack(&size, vertices * sizeof(uint32_t)) : 0;
    mesh.corners_at = gpu_pack(&size, triangles * sizeof(vec2) * mesh.corner_stride);
    mesh.geometry_size = size;
    return mesh;
}

alpha_record gn_describe_alpha(const gn_mesh_desc *d, const alpha_peaks *map, const world_mesh *mesh) {
    alpha_record record = {.corner_stride = mesh->corner_stride,
                           .flags =
                               (d->opacity == GN_OPACITY_CUTOUT ? ALPHA_IS_TESTED : 0) | mesh->corner_flags,
                           .alpha = d->alpha,
                           .cutoff = d->alpha_cutoff,
                           .transmittance = vec3_from_floats(d->transmittance)};
    if (map) {
        record.width = map->desc.width;
        record.height = map->desc.height;
        record.wrap_u = map->desc.wrap_u;
        record.wrap_v = map->desc.wrap_v;
        record.flags |= map->desc.nearest ? ALPHA_NEAREST : 0;
    }
    return record;
}

alpha_record gn_link_alpha(const gn_world *world, const world_mesh *mesh, alpha_record record) {
    record.corners = mesh->geometry->address + mesh->corners_at;
    if (mesh->alpha_map) {
        const world_alpha_map *map = alpha_map_at(world, mesh->alpha_map);
        record.texels = map->texels->address;
        record.colors = map->peaks->has_colors ? record.texels + colors_at(&map->peaks->desc) : 0;
    }
    return record;
}
