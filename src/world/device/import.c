// Adds meshes that are only in the application's device buffers. Kernels copy them into the layout that every
// other mesh has, so nothing later needs to know where a mesh came from.
#include "world/device/import.h"

#include "world/batch.h"
#include "world/builder.h"
#include "world/device/deform.h"
#include "world/layout.h"

// A mesh keeps this until its commands are recorded. Both parts still lack the mesh's own addresses.
struct mesh_import {
    import_job job;
    alpha_record alpha;
};

static gn_result describe_indices(const gpu *g, const gn_mesh_desc *d, const gn_mesh_buffers *b,
                                  device_array *indices) {
    uint32_t size = d->index_type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
    REQUIRE(g, b->indices % size == 0, "buffers.indices is not a multiple of %u", size);
    *indices = (device_array){.first = b->indices, .stride = size, .channel_bits = 8 * size};
    return GN_SUCCESS;
}

static gn_result describe_vertices(const gpu *g, const gn_mesh_desc *d, const gn_mesh_buffers *b,
                                   device_vertices *vertices) {
    gn_deform_desc first = {.position_stride = d->position_stride,
                            .normal_stride = d->normal_stride,
                            .positions = b->positions,
                            .normals = b->normals,
                            .position_format = b->position_format,
                            .normal_format = b->normal_format};
    memcpy(first.bounds_min, b->bounds_min, sizeof first.bounds_min);
    memcpy(first.bounds_max, b->bounds_max, sizeof first.bounds_max);
    memcpy(first.position_scale, b->position_scale, sizeof first.position_scale);
    memcpy(first.position_offset, b->position_offset, sizeof first.position_offset);
    return gn_describe_vertices(g, "buffers", &first, vertices);
}

static gn_result describe_job(const gpu *g, const gn_mesh_desc *d, const gn_mesh_buffers *b, bool has_map,
                              import_job *job) {
    REQUIRE(g,
            !d->indices && !d->positions && !d->normals && !d->uvs && !d->vertex_alphas &&
                !d->vertex_transmittances,
            "desc has a pointer to CPU memory, but its arrays must all be in buffers");
    REQUIRE(g, !has_map || b->uvs, "buffers.uvs is 0, but there is an alpha map");
    TRY(gn_check_mesh(g, d, b->indices != 0));
    *job = (import_job){.vertex_count = d->vertex_count,
                        .triangle_count = d->triangle_count,
                        .checks_positions = !d->deformable,
                        .reverses_winding = d->reversed_winding};
    TRY(describe_indices(g, d, b, &job->from_indices));
    TRY(describe_vertices(g, d, b, &job->vertices));
    if (has_map)
        TRY(gn_describe_array(g, "buffers", (array_desc){"uv", b->uvs, d->uv_stride, 2, b->uv_format},
                              &job->from_uvs));
    if (is_tinted(d) && b->vertex_transmittances)
        TRY(gn_describe_array(g, "buffers",
                              (array_desc){"vertex_transmittance", b->vertex_transmittances,
                                           d->vertex_transmittance_stride, 3, b->vertex_transmittance_format},
                              &job->from_tints));
    if (d->opacity == GN_OPACITY_OPAQUE || !b->vertex_alphas)
        return GN_SUCCESS;
    return gn_describe_array(
        g, "buffers",
        (array_desc){"vertex_alpha", b->vertex_alphas, d->vertex_alpha_stride, 1, VK_FORMAT_R32_SFLOAT},
        &job->from_alphas);
}

// The CPU cannot tell which vertices of a shared buffer a mesh uses. If there are more of them than corners,
// each corner gets its own. Nor does it see the triangles, so any of them may span the bounds.
static world_mesh plan_mesh(const gn_mesh_desc *d, const gn_mesh_buffers *b, const import_job *job) {
    uint32_t corners = 3 * d->triangle_count;
    world_mesh mesh =
        gn_lay_out_mesh(d, &(mesh_arrays){.vertex_count = min_u32(d->vertex_count, corners),
                                          .has_normals = b->normals != 0,
                                          .has_sources = b->indices && d->vertex_count > corners,
                                          .has_uvs = job->from_uvs.first != 0,
                                          .has_alphas = job->from_alphas.first != 0,
                                          .has_tints = job->from_tints.first != 0});
    mesh.bounds = mesh.core = (dbox){dvec3_from_floats(b->bounds_min), dvec3_from_floats(b->bounds_max)};
    dvec3 size = dvec3_sub(mesh.bounds.hi, mesh.bounds.lo);
    mesh.widest_triangle = (float)(size.x + size.y + size.z);
    mesh.longest_lift = b->normals ? (float)(LIFT_OVER_DEPTH * dbox_diagonal(mesh.bounds)) : 0;
    return mesh;
}

static gn_result add(gn_world *world, world_mesh *planned, const mesh_import *import, gn_mesh *mesh) {
    gpu *g = world->g;
    TRY(gn_host_new(g, &planned->import, 1, sizeof *import));
    *planned->import = *import;
    TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, planned->geometry_size, &world->geometry_bytes,
                        &planned->geometry));
    TRY(index_list_reserve(g, &world->queues[QUEUE_IMPORT], 1));
    TRY(gn_pool_add(g, &world->meshes, &mesh->index, &mesh->generation));
    planned->slot = mesh_at(world, mesh->index)->slot;
    *mesh_at(world, mesh->index) = *planned;
    gn_queue_mesh(world, QUEUE_IMPORT, mesh->index);
    return GN_SUCCESS;
}

gn_result gn_add_device_mesh(gn_world *world, const gn_mesh_desc *desc, const gn_mesh_buffers *buffers,
                             gn_mesh *mesh) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_mesh_desc d = gn_default_mesh();
    gn_mesh_buffers b = gn_default_mesh_buffers();
    REQUIRE(g, mesh, "mesh is null");
    *mesh = (gn_mesh){0};
    TRY(GPU_READ_DESC(g, &d, desc));
    TRY(GPU_READ_DESC(g, &b, buffers));
    world_alpha_map *map;
    TRY(gn_find_alpha_map(world, &d, &map));
    mesh_import import;
    TRY(describe_job(g, &d, &b, map != NULL, &import.job));
    world_mesh planned = plan_mesh(&d, &b, &import.job);
    import.alpha = gn_describe_alpha(&d, map ? map->peaks : NULL, &planned);
    gn_result result = add(world, &planned, &import, mesh);
    if (result != GN_SUCCESS) {
        gn_mesh_free(world, &planned);
    } else if (map) {
        mesh_at(world, mesh->index)->alpha_map = d.alpha_map.index;
        map->users++;
        map->is_urgent = true;
    }
    return result;
}

static gn_result upload_alpha_record(gn_world *world, VkCommandBuffer commands, const world_mesh *mesh) {
    alpha_record record = gn_link_alpha(world, mesh, mesh->import->alpha);
    return gn_gpu_upload(world->g, commands, mesh->geometry, 0, &record, sizeof record);
}

static uint32_t write_import_job(const world_mesh *mesh, uint32_t step, void *job) {
    (void)step;
    VkDeviceAddress geometry = mesh->geometry->address;
    import_job linked = mesh->import->job;
    linked.indices = geometry + mesh->indices_at;
    linked.sources = mesh->sources_at ? geometry + mesh->sources_at : 0;
    linked.corners = geometry + mesh->corners_at;
    linked.corner_stride = mesh->corner_stride;
    *(import_job *)job = linked;
    return mesh->triangle_count;
}

static uint32_t write_vertex_job(const world_mesh *mesh, uint32_t step, void *job) {
    (void)step;
    return gn_write_deform_job(mesh, &mesh->import->job.vertices, job);
}

gn_result gn_import_meshes(gn_world *world, VkCommandBuffer commands) {
    const uint32_t *meshes = world->queues[QUEUE_IMPORT].indices, count = world->queues[QUEUE_IMPORT].count;
    if (count == 0)
        return GN_SUCCESS;
    for (uint32_t i = 0; i < count; i++)
        TRY(upload_alpha_record(world, commands, mesh_at(world, meshes[i])));
    TRY(gn_run_batch(world, commands, meshes, count,
                     (mesh_batch){WORLD_IMPORT, write_import_job, sizeof(import_job), 0}));
    TRY(gn_run_batch(world, commands, meshes, count,
                     (mesh_batch){WORLD_DEFORM, write_vertex_job, sizeof(deform_job), 0}));
    for (uint32_t i = 0; i < world->builder_count; i++)
        TRY(world->builders[i]->build_device_blases(world, commands, meshes, count));
    for (uint32_t i = 0; i < count; i++) {
        world_mesh *mesh = mesh_at(world, meshes[i]);
        gn_host_free(world->g, mesh->import);
        mesh->import = NULL;
    }
    gn_clear_queue(world, QUEUE_IMPORT);
    return GN_SUCCESS;
}
