// Takes meshes' new vertices from the application's buffers, and has their BLASes refitted. All the meshes
// take each step together, so a crowd needs no more dispatches than one figure.
#include "world/device/deform.h"

#include "world/batch.h"
#include "world/builder.h"

gn_result gn_deform_mesh(gn_world *world, gn_mesh mesh, const gn_deform_desc *desc) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_deform_desc d = gn_default_deform();
    world_mesh *found;
    device_vertices vertices;
    TRY(POOL_FIND(g, &world->meshes, mesh, &found));
    TRY(GPU_READ_DESC(g, &d, desc));
    REQUIRE(g, found->deformable, "mesh was not added as deformable");
    REQUIRE(g, !d.normals || found->normals_at, "desc.normals is set, but the mesh was added without any");
    TRY(gn_describe_vertices(g, "desc", &d, &vertices));
    // The last normals may be those of a call that no gn_record_world has applied yet.
    if (!d.normals && is_deformed(found))
        vertices.normals = found->pose.vertices.normals;
    TRY(index_list_reserve(g, &world->queues[QUEUE_DEFORM], 1));
    gn_queue_mesh(world, QUEUE_DEFORM, mesh.index);
    found->pose = (mesh_pose){vertices, {dvec3_from_floats(d.bounds_min), dvec3_from_floats(d.bounds_max)}};
    return GN_SUCCESS;
}

uint32_t gn_write_deform_job(const world_mesh *mesh, const device_vertices *from, void *job) {
    VkDeviceAddress geometry = mesh->geometry->address;
    *(deform_job *)job = (deform_job){.from = *from,
                                      .sources = mesh->sources_at ? geometry + mesh->sources_at : 0,
                                      .positions = geometry + mesh->positions_at,
                                      .normals = geometry + mesh->normals_at,
                                      .origin = mesh->origin,
                                      .centre = vec3_rounded(dbox_centre(mesh->core)),
                                      .count = mesh->vertex_count};
    return mesh->vertex_count;
}

static uint32_t write_job(const world_mesh *mesh, uint32_t step, void *job) {
    (void)step;
    return gn_write_deform_job(mesh, &mesh->pose.vertices, job);
}

static void follow_bounds(gn_world *world, world_mesh *mesh) {
    mesh->core = mesh->pose.bounds;
    gn_set_origin(world, mesh, mesh->core, gn_follow_origin(mesh->core, mesh->origin));
}

gn_result gn_deform_meshes(gn_world *world, VkCommandBuffer commands) {
    const index_list *deformed = &world->queues[QUEUE_DEFORM];
    world->is_mid_deformation = deformed->count > 0;
    if (deformed->count == 0)
        return GN_SUCCESS;
    for (uint32_t i = 0; i < deformed->count; i++)
        follow_bounds(world, mesh_at(world, deformed->indices[i]));
    TRY(gn_run_batch(world, commands, deformed->indices, deformed->count,
                     (mesh_batch){WORLD_DEFORM, write_job, sizeof(deform_job), 0}));
    for (uint32_t i = 0; i < world->builder_count; i++)
        TRY(world->builders[i]->refit_blases(world, commands, deformed->indices, deformed->count));
    for (uint32_t i = 0; i < deformed->count; i++)
        gn_touch_users(world, deformed->indices[i]);
    gn_clear_queue(world, QUEUE_DEFORM);
    world->is_mid_deformation = false;
    return GN_SUCCESS;
}
