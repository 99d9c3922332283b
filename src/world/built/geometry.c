// Checks a host's mesh, copies it into the layout that the GPU reads, and measures it.
#include "world/built/built.h"
#include "world/built/numbering.h"
#include "world/layout.h"

static gn_mesh_desc with_strides(gn_mesh_desc d) {
    d.position_stride = d.position_stride ? d.position_stride : sizeof(vec3);
    d.normal_stride = d.normal_stride ? d.normal_stride : sizeof(vec3);
    d.uv_stride = d.uv_stride ? d.uv_stride : sizeof(vec2);
    d.vertex_alpha_stride = d.vertex_alpha_stride ? d.vertex_alpha_stride : sizeof(float);
    if (d.vertex_transmittance_stride == 0)
        d.vertex_transmittance_stride = sizeof(vec3);
    return d;
}

static gn_result check_arrays(const gpu *g, const gn_mesh_desc *d, bool has_map) {
    REQUIRE(g, d->positions, "desc.positions is null");
    REQUIRE(g, d->position_stride >= sizeof(vec3), "desc.position_stride is %u, less than a position",
            d->position_stride);
    REQUIRE(g, !d->normals || d->normal_stride >= sizeof(vec3),
            "desc.normal_stride is %u, less than a normal", d->normal_stride);
    REQUIRE(g, !has_map || d->uvs, "desc.uvs is null, but there is an alpha map");
    REQUIRE(g, !d->uvs || d->uv_stride >= sizeof(vec2), "desc.uv_stride is %u, less than a UV", d->uv_stride);
    REQUIRE(g, !d->vertex_alphas || d->vertex_alpha_stride >= sizeof(float),
            "desc.vertex_alpha_stride is %u, less than an alpha", d->vertex_alpha_stride);
    REQUIRE(g, !d->vertex_transmittances || d->vertex_transmittance_stride >= sizeof(vec3),
            "desc.vertex_transmittance_stride is %u, less than a colour", d->vertex_transmittance_stride);
    return GN_SUCCESS;
}

// Packs an attribute, and fails at the first value that is no coordinate. With a null `to` it only checks.
static gn_result copy_attribute(const gpu *g, const char *name, const float *from, uint32_t stride,
                                const numbering *n, uint32_t components, void *to) {
    float *values = to;
    for (size_t vertex = 0; from && vertex < n->count; vertex++) {
        size_t source = source_of(n, vertex);
        for (size_t i = 0; i < components; i++) {
            float value;
            memcpy(&value, (const char *)from + source * stride + i * sizeof value, sizeof value);
            REQUIRE(g, is_coordinate(value), "desc.%s[%zu] is not finite, or is beyond 1e18", name, source);
            if (values)
                *values++ = value;
        }
    }
    return GN_SUCCESS;
}

static void copy_alpha_corners(const gn_mesh_desc *d, const numbering *n, const gn_built_mesh *built) {
    const world_mesh *mesh = &built->mesh;
    const uint32_t *indices = built_indices(built);
    for (size_t i = 0; mesh->corner_stride > 0 && i < 3 * (size_t)d->triangle_count; i++) {
        vec2 *corners = (vec2 *)(built->geometry + mesh->corners_at) + i / 3 * mesh->corner_stride;
        size_t source = source_of(n, indices[i]);
        if (built->peaks)
            memcpy(corners + i % 3, (const char *)d->uvs + source * d->uv_stride, sizeof(vec2));
        if (d->vertex_transmittances)
            memcpy((float *)(corners + (built->peaks ? 3 : 0)) + i % 3 * 3,
                   (const char *)d->vertex_transmittances + source * d->vertex_transmittance_stride,
                   sizeof(vec3));
        if (d->vertex_alphas)
            memcpy((float *)(corners + mesh->corner_stride - 2) + i % 3,
                   (const char *)d->vertex_alphas + source * d->vertex_alpha_stride, sizeof(float));
    }
}

static gn_result copy_geometry(const gpu *g, const gn_mesh_desc *d, const numbering *n,
                               gn_built_mesh *built) {
    world_mesh *mesh = &built->mesh;
    *mesh = gn_lay_out_mesh(d, &(mesh_arrays){.vertex_count = n->count,
                                              .has_normals = d->normals != NULL,
                                              .has_sources = d->deformable && n->sources,
                                              .has_uvs = built->peaks != NULL,
                                              .has_alphas = d->vertex_alphas != NULL,
                                              .has_tints = d->vertex_transmittances != NULL});
    TRY(gn_host_new(g, &built->geometry, mesh->geometry_size, 1));
    char *copy = built->geometry;
    TRY(copy_attribute(g, "positions", d->positions, d->position_stride, n, 3, copy + mesh->positions_at));
    TRY(copy_attribute(g, "normals", d->normals, d->normal_stride, n, 3, copy + mesh->normals_at));
    TRY(copy_attribute(g, "uvs", built->peaks ? d->uvs : NULL, d->uv_stride, n, 2, NULL));
    TRY(copy_attribute(g, "vertex_alphas", d->vertex_alphas, d->vertex_alpha_stride, n, 1, NULL));
    TRY(copy_attribute(g, "vertex_transmittances", d->vertex_transmittances, d->vertex_transmittance_stride,
                       n, 3, NULL));
    gn_renumber_indices(d, n, (uint32_t *)(copy + mesh->indices_at));
    if (mesh->sources_at)
        memcpy(copy + mesh->sources_at, n->sources, n->count * sizeof *n->sources);
    copy_alpha_corners(d, n, built);
    *(alpha_record *)copy = gn_describe_alpha(d, built->peaks, mesh);
    return GN_SUCCESS;
}

static float longest_lift(const gn_built_mesh *built) {
    const world_mesh *mesh = &built->mesh;
    const vec3 *positions = built_positions(built),
               *normals = (const vec3 *)(built->geometry + mesh->normals_at);
    const uint32_t *corners = built_indices(built);
    double deepest = 0; // squared
    for (uint32_t triangle = 0; mesh->normals_at && triangle < mesh->triangle_count;
         triangle++, corners += 3) {
        for (int i = 0; i < 3; i++) {
            dvec3 normal = dvec3_from_vec3(normals[corners[i]]),
                  corner = dvec3_from_vec3(positions[corners[i]]);
            double square = dvec3_dot(normal, normal);
            for (int j = 1; j < 3; j++) {
                double depth =
                    dvec3_dot(normal, dvec3_sub(dvec3_from_vec3(positions[corners[(i + j) % 3]]), corner));
                if (depth * depth > deepest * square)
                    deepest = depth * depth / square;
            }
        }
    }
    return (float)(LIFT_OVER_DEPTH * sqrt(deepest));
}

static float widest_triangle(const gn_built_mesh *built) {
    float widest = 0;
    for (uint32_t triangle = 0; triangle < built->mesh.triangle_count; triangle++) {
        vec3 corners[3];
        load_triangle(built, triangle, corners);
        bvh_child box = triangle_box(corners);
        float width = (box.hi.x - box.lo.x) + (box.hi.y - box.lo.y) + (box.hi.z - box.lo.z);
        widest = width > widest ? width : widest;
    }
    return widest;
}

static void measure(gn_built_mesh *built) {
    world_mesh *mesh = &built->mesh;
    mesh_extent extent =
        gn_measure_mesh(built_positions(built), built_indices(built), 3 * (size_t)mesh->triangle_count);
    mesh->bounds = extent.bounds;
    mesh->core = extent.core;
    mesh->longest_lift = longest_lift(built);
    mesh->widest_triangle = widest_triangle(built);
}

gn_result gn_pack_mesh(const gpu *g, const gn_mesh_desc *desc, alpha_peaks *map, gn_built_mesh **built) {
    gn_mesh_desc d = with_strides(*desc);
    TRY(gn_check_mesh(g, &d, d.indices != NULL));
    TRY(check_arrays(g, &d, map || d.alpha_map.index));
    gn_built_mesh *made;
    TRY(gn_host_new(g, &made, 1, sizeof *made));
    made->held = first_holder(g);
    if (!is_tinted(&d))
        d.vertex_transmittances = NULL;
    if (d.opacity == GN_OPACITY_OPAQUE) {
        d.vertex_alphas = NULL;
    } else if (map) {
        made->peaks = map;
        hold(&map->held);
    }
    numbering n;
    gn_result result = gn_number_vertices(g, &d, &n);
    if (result == GN_SUCCESS)
        result = copy_geometry(g, &d, &n, made);
    gn_numbering_free(g, &n);
    if (result != GN_SUCCESS) {
        gn_release_built_mesh(made);
        return result;
    }
    measure(made);
    *built = made;
    return GN_SUCCESS;
}
