// Takes a mesh's new vertices from the host's buffer, and has its BLASes refitted.
#include "world/deform.h"

#include "world/builder.h"
#include "world/kernels.h"

static gn_result check_deform(const gpu *g, const world_mesh *mesh, const gn_deform_desc *d) {
    REQUIRE(g, mesh->deformable, "mesh was not added as deformable");
    REQUIRE(g, d->positions && d->positions % 4 == 0, "desc.positions is 0, or not a multiple of 4");
    REQUIRE(g, d->normals % 4 == 0, "desc.normals is not a multiple of 4");
    REQUIRE(g, !d->normals || mesh->normals_at, "desc.normals is set, but the mesh was added without any");
    REQUIRE(g, d->position_stride >= sizeof(vec3) && d->position_stride % 4 == 0,
            "desc.position_stride is %u, not a multiple of 4 from 12", d->position_stride);
    REQUIRE(g, d->normal_stride >= sizeof(vec3) && d->normal_stride % 4 == 0,
            "desc.normal_stride is %u, not a multiple of 4 from 12", d->normal_stride);
    for (int i = 0; i < 3; i++)
        REQUIRE(g,
                is_coordinate(d->bounds_min[i]) && is_coordinate(d->bounds_max[i]) &&
                    d->bounds_min[i] <= d->bounds_max[i],
                "desc.bounds_min[%d] and desc.bounds_max[%d] are not finite and in order", i, i);
    return GN_SUCCESS;
}

gn_result gn_deform_mesh(gn_world *world, gn_mesh mesh, const gn_deform_desc *desc) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_deform_desc d = gn_default_deform();
    world_mesh *found;
    TRY(POOL_FIND(g, &world->meshes, mesh, &found));
    TRY(GPU_READ_DESC(g, &d, desc));
    TRY(check_deform(g, found, &d));
    // The last normals may be those of a call that no gn_record_world has applied yet.
    if (!d.normals && found->is_deformed) {
        d.normals = found->deform.normals;
        d.normal_stride = found->deform.normal_stride;
    }
    world->deformed_meshes += !found->is_deformed;
    found->is_deformed = true;
    found->deform = d;
    return GN_SUCCESS;
}

static gn_result copy_vertices(gpu *g, VkCommandBuffer commands, const world_mesh *mesh) {
    deform_push push = {.new_positions = mesh->deform.positions,
                        .new_normals = mesh->deform.normals,
                        .positions = mesh->geometry->address + mesh->positions_at,
                        .normals = mesh->geometry->address + mesh->normals_at,
                        .position_stride = mesh->deform.position_stride / 4,
                        .normal_stride = mesh->deform.normal_stride / 4,
                        .origin = mesh->origin,
                        .count = mesh->vertex_count};
    return gn_gpu_dispatch_flat(g, commands, gn_world_kernel(WORLD_DEFORM), &push, sizeof push,
                                divide_up(push.count, DEFORM_GROUP));
}

// Records one step of each builder's refit of a mesh, and raises `steps` to the most that any of them takes.
static gn_result refit(gn_world *world, VkCommandBuffer commands, const world_mesh *mesh, uint32_t step,
                       uint32_t *steps) {
    for (uint32_t i = 0; i < world->builder_count; i++) {
        uint32_t own_steps = world->builders[i]->refit_steps(mesh);
        *steps = max_u32(*steps, own_steps);
        if (step < own_steps)
            TRY(world->builders[i]->refit_blas(world, commands, mesh, step));
    }
    return GN_SUCCESS;
}

static void follow_bounds(world_mesh *mesh) {
    mesh->core =
        (dbox){dvec3_from_floats(mesh->deform.bounds_min), dvec3_from_floats(mesh->deform.bounds_max)};
    mesh->origin = gn_follow_origin(mesh->core, mesh->origin);
    mesh->bounds = dbox_less_origin(mesh->core, mesh->origin);
}

gn_result gn_deform_meshes(gn_world *world, VkCommandBuffer commands) {
    if (world->deformed_meshes == 0)
        return GN_SUCCESS;
    // All the meshes take each step together, so that a crowd needs no more barriers than one figure.
    gn_gpu_barrier(world->g, commands);
    for (uint32_t i = 1; i < world->meshes.count; i++) {
        if (mesh_at(world, i)->is_deformed) {
            follow_bounds(mesh_at(world, i));
            TRY(copy_vertices(world->g, commands, mesh_at(world, i)));
        }
    }
    for (uint32_t step = 0, steps = 1; step < steps; step++) {
        gn_gpu_barrier(world->g, commands);
        for (uint32_t i = 1; i < world->meshes.count; i++)
            if (mesh_at(world, i)->is_deformed)
                TRY(refit(world, commands, mesh_at(world, i), step, &steps));
    }
    for (uint32_t i = 0; i < world->moving.count; i++) {
        const world_instance *instance = pool_at(&world->instances, world->moving.indices[i]);
        if (mesh_at(world, instance->mesh)->is_deformed)
            gn_touch_instance(world, world->moving.indices[i]);
    }
    for (uint32_t i = 1; i < world->meshes.count; i++)
        mesh_at(world, i)->is_deformed = false;
    world->deformed_meshes = 0;
    return GN_SUCCESS;
}
