// Checks a host's meshes, copies them into the layout that the GPU reads, and has their BLASes built.
#include "world/builder.h"

static gn_result check_shape(const gpu *g, const gn_mesh_desc *d) {
    REQUIRE(g, d->triangle_count >= 1 && d->triangle_count <= GN_MAX_TRIANGLES,
            "desc.triangle_count is %u, not 1 to %d", d->triangle_count, GN_MAX_TRIANGLES);
    REQUIRE(g, d->vertex_count >= 1 && d->vertex_count <= 3 * GN_MAX_TRIANGLES,
            "desc.vertex_count is %u, not 1 to %d", d->vertex_count, 3 * GN_MAX_TRIANGLES);
    REQUIRE(g, d->positions, "desc.positions is null");
    REQUIRE(g, d->position_stride >= sizeof(vec3), "desc.position_stride is %u, less than a position",
            d->position_stride);
    REQUIRE(g, !d->normals || d->normal_stride >= sizeof(vec3),
            "desc.normal_stride is %u, less than a normal", d->normal_stride);
    REQUIRE(g, d->index_type == VK_INDEX_TYPE_UINT16 || d->index_type == VK_INDEX_TYPE_UINT32,
            "desc.index_type is neither UINT16 nor UINT32");
    REQUIRE(g, d->indices || d->vertex_count >= 3 * d->triangle_count,
            "desc.vertex_count is %u, too few for %u triangles without indices", d->vertex_count,
            d->triangle_count);
    return GN_SUCCESS;
}

static gn_result check_alpha(const gpu *g, const gn_mesh_desc *d) {
    REQUIRE(g, (uint32_t)d->opacity <= GN_OPACITY_TRANSLUCENT, "desc.opacity is no gn_opacity");
    REQUIRE(g, d->alpha >= 0 && d->alpha <= 1, "desc.alpha is %g, not 0 to 1", d->alpha);
    REQUIRE(g, isfinite(d->alpha_cutoff), "desc.alpha_cutoff is not finite");
    REQUIRE(g, !d->alpha_map.index || d->uvs, "desc.uvs is null, but there is an alpha map");
    REQUIRE(g, !d->uvs || d->uv_stride >= sizeof(vec2), "desc.uv_stride is %u, less than a UV", d->uv_stride);
    REQUIRE(g, !d->vertex_alphas || d->vertex_alpha_stride >= sizeof(float),
            "desc.vertex_alpha_stride is %u, less than an alpha", d->vertex_alpha_stride);
    return GN_SUCCESS;
}

// Packs an attribute, and fails at the first value that is no coordinate. With a null `to` it only checks.
static gn_result copy_attribute(const gpu *g, const char *name, const float *from, uint32_t stride,
                                uint32_t vertex_count, uint32_t components, void *to) {
    float *values = to;
    for (size_t vertex = 0; from && vertex < vertex_count; vertex++) {
        for (size_t i = 0; i < components; i++) {
            float value;
            memcpy(&value, (const char *)from + vertex * stride + i * sizeof value, sizeof value);
            REQUIRE(g, is_coordinate(value), "desc.%s[%zu] is not finite, or is beyond 1e18", name, vertex);
            if (values)
                *values++ = value;
        }
    }
    return GN_SUCCESS;
}

static gn_result copy_indices(const gpu *g, const gn_mesh_desc *d, world_mesh *mesh) {
    uint32_t *indices = (uint32_t *)(mesh->unbuilt + mesh->indices_at);
    for (uint32_t i = 0; i < 3 * d->triangle_count; i++) {
        uint32_t index = i;
        if (d->indices)
            index = d->index_type == VK_INDEX_TYPE_UINT16 ? ((const uint16_t *)d->indices)[i]
                                                          : ((const uint32_t *)d->indices)[i];
        REQUIRE(g, index < d->vertex_count, "desc.indices[%u] is %u, past the %u vertices", i, index,
                d->vertex_count);
        indices[i] = index;
    }
    mesh_extent extent = gn_measure_mesh((const vec3 *)(mesh->unbuilt + mesh->positions_at), indices,
                                         3 * (size_t)d->triangle_count);
    mesh->bounds = extent.bounds;
    mesh->core = extent.core;
    return GN_SUCCESS;
}

static float span(float a, float b, float c) {
    return fmaxf(a, fmaxf(b, c)) - fminf(a, fminf(b, c));
}

static void measure_widest_triangle(world_mesh *mesh) {
    const vec3 *positions = (const vec3 *)(mesh->unbuilt + mesh->positions_at);
    const uint32_t *corners = (const uint32_t *)(mesh->unbuilt + mesh->indices_at);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++, corners += 3) {
        vec3 a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
        mesh->widest_triangle =
            fmaxf(mesh->widest_triangle, span(a.x, b.x, c.x) + span(a.y, b.y, c.y) + span(a.z, b.z, c.z));
    }
}

static void copy_alpha_corners(const gn_mesh_desc *d, const world_alpha_map *map, const world_mesh *mesh) {
    const uint32_t *indices = (const uint32_t *)(mesh->unbuilt + mesh->indices_at);
    for (size_t i = 0; mesh->corner_stride > 0 && i < 3 * (size_t)d->triangle_count; i++) {
        vec2 *corners = (vec2 *)(mesh->unbuilt + mesh->corners_at) + i / 3 * mesh->corner_stride;
        size_t vertex = indices[i];
        if (map)
            memcpy(corners + i % 3, (const char *)d->uvs + vertex * d->uv_stride, sizeof(vec2));
        if (d->vertex_alphas)
            memcpy((float *)(corners + mesh->corner_stride - 2) + i % 3,
                   (const char *)d->vertex_alphas + vertex * d->vertex_alpha_stride, sizeof(float));
    }
}

static alpha_record describe_alpha(const gn_mesh_desc *d, const world_alpha_map *map,
                                   const world_mesh *mesh) {
    alpha_record record = {.corners = mesh->geometry->address + mesh->corners_at,
                           .corner_stride = mesh->corner_stride,
                           .flags = (d->opacity == GN_OPACITY_CUTOUT ? ALPHA_IS_TESTED : 0) |
                                    (d->vertex_alphas ? ALPHA_AT_VERTICES : 0),
                           .alpha = d->alpha,
                           .cutoff = d->alpha_cutoff};
    if (map) {
        record.texels = map->texels->address;
        record.width = map->desc.width;
        record.height = map->desc.height;
        record.wrap_u = map->desc.wrap_u;
        record.wrap_v = map->desc.wrap_v;
        record.flags |= map->desc.nearest ? ALPHA_NEAREST : 0;
    }
    return record;
}

static gn_result copy_geometry(gn_world *world, const gn_mesh_desc *d, const world_alpha_map *map,
                               world_mesh *mesh) {
    gpu *g = world->g;
    VkDeviceSize size = 0, vertices = d->vertex_count;
    gpu_pack(&size, sizeof(alpha_record));
    mesh->positions_at = gpu_pack(&size, vertices * sizeof(vec3));
    mesh->normals_at = d->normals ? gpu_pack(&size, vertices * sizeof(vec3)) : 0;
    mesh->indices_at = gpu_pack(&size, (VkDeviceSize)d->triangle_count * 3 * sizeof(uint32_t));
    mesh->corner_stride = (map ? 3u : 0) + (d->vertex_alphas ? 2u : 0);
    mesh->corners_at = gpu_pack(&size, d->triangle_count * sizeof(vec2) * mesh->corner_stride);
    mesh->geometry_size = size;
    TRY(gn_host_new(g, &mesh->unbuilt, size, 1));
    world->unbuilt_meshes++;

    char *copy = mesh->unbuilt;
    TRY(copy_attribute(g, "positions", d->positions, d->position_stride, d->vertex_count, 3,
                       copy + mesh->positions_at));
    TRY(copy_attribute(g, "normals", d->normals, d->normal_stride, d->vertex_count, 3,
                       copy + mesh->normals_at));
    TRY(copy_attribute(g, "uvs", map ? d->uvs : NULL, d->uv_stride, d->vertex_count, 2, NULL));
    TRY(copy_attribute(g, "vertex_alphas", d->vertex_alphas, d->vertex_alpha_stride, d->vertex_count, 1,
                       NULL));
    TRY(copy_indices(g, d, mesh));
    gn_measure_mesh_lift(mesh);
    measure_widest_triangle(mesh);
    TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, size, &world->geometry_bytes, &mesh->geometry));
    copy_alpha_corners(d, map, mesh);
    *(alpha_record *)copy = describe_alpha(d, map, mesh);
    return GN_SUCCESS;
}

gn_result gn_add_mesh(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_mesh_desc d = gn_default_mesh();
    REQUIRE(g, mesh, "mesh is null");
    *mesh = (gn_mesh){0};
    TRY(GPU_READ_DESC(g, &d, desc));
    TRY(check_shape(g, &d));
    TRY(check_alpha(g, &d));
    world_alpha_map *map = NULL;
    if (d.opacity == GN_OPACITY_OPAQUE)
        d.vertex_alphas = NULL;
    else if (d.alpha_map.index)
        TRY(gn_pool_find(g, &world->alpha_maps, d.alpha_map.index, d.alpha_map.generation, "desc.alpha_map",
                         &map));

    gn_mesh made;
    TRY(gn_pool_add(g, &world->meshes, &made.index, &made.generation));
    world_mesh *added = mesh_at(world, made.index);
    added->vertex_count = d.vertex_count;
    added->triangle_count = d.triangle_count;
    added->opacity = d.opacity;
    added->is_fringed = d.opacity == GN_OPACITY_TRANSLUCENT && d.alpha_is_coverage;
    added->deformable = d.deformable;
    if (map) {
        added->alpha_map = d.alpha_map.index;
        map->users++;
    }
    gn_result result = copy_geometry(world, &d, map, added);
    if (result == GN_SUCCESS)
        *mesh = made;
    else
        (void)gn_remove_mesh(world, made);
    return result;
}

static gn_result build(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const world_mesh *mesh = mesh_at(world, meshes[i]);
        TRY(gn_gpu_upload(world->g, commands, mesh->geometry, 0, mesh->unbuilt, mesh->geometry_size));
    }
    for (uint32_t i = 0; i < world->builder_count; i++)
        TRY(world->builders[i]->build_blases(world, commands, meshes, count));
    for (uint32_t i = 0; i < count; i++) {
        world_mesh *mesh = mesh_at(world, meshes[i]);
        gn_host_free(world->g, mesh->unbuilt);
        mesh->unbuilt = NULL;
    }
    world->unbuilt_meshes = 0;
    return GN_SUCCESS;
}

gn_result gn_build_meshes(gn_world *world, VkCommandBuffer commands) {
    if (world->unbuilt_meshes == 0)
        return GN_SUCCESS;
    uint32_t *meshes, count = 0;
    TRY(gn_host_new(world->g, &meshes, world->unbuilt_meshes, sizeof *meshes));
    for (uint32_t i = 1; count < world->unbuilt_meshes; i++)
        if (mesh_at(world, i)->unbuilt)
            meshes[count++] = i;
    gn_result result = build(world, commands, meshes, count);
    gn_host_free(world->g, meshes);
    return result;
}

void gn_mesh_free(gn_world *world, world_mesh *mesh) {
    gpu *g = world->g;
    world->unbuilt_meshes -= mesh->unbuilt != NULL;
    for (mesh_queue queue = 0; queue < MESH_QUEUES; queue++)
        gn_unqueue_mesh(world, queue, mesh);
    if (mesh->alpha_map)
        ((world_alpha_map *)pool_at(&world->alpha_maps, mesh->alpha_map))->users--;
    gn_host_free(g, mesh->unbuilt);
    gn_host_free(g, mesh->level_ends);
    gn_host_free(g, mesh->children);
    gn_gpu_release(g, &mesh->geometry);
    gn_gpu_release(g, &mesh->bvh);
    gn_gpu_release(g, &mesh->driver_blas);
    gn_gpu_release(g, &mesh->rest_blas);
    *mesh = (world_mesh){.slot = mesh->slot};
}

gn_result gn_remove_mesh(gn_world *world, gn_mesh mesh) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    world_mesh *found;
    TRY(POOL_FIND(world->g, &world->meshes, mesh, &found));
    REQUIRE(world->g, found->users == 0, "mesh is still used by %u instances", found->users);
    gn_mesh_free(world, found);
    gn_pool_remove(&world->meshes, mesh.index);
    return GN_SUCCESS;
}
