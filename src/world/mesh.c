// Adds meshes to a world, and removes them.
#include "world/built/built.h"

// `map` is the index of the mesh's alpha map, or 0.
static gn_result add(gn_world *world, gn_built_mesh *built, uint32_t map, gn_mesh *mesh) {
    handle_queue *waiting = &world->waiting_meshes;
    TRY(handle_queue_reserve(world->g, waiting));
    TRY(gn_pool_add(world->g, &world->meshes, &mesh->index, &mesh->generation));
    waiting->handles[waiting->count++] = (queued_handle){mesh->index, mesh->generation};
    world_mesh *added = mesh_at(world, mesh->index);
    pool_slot slot = added->slot;
    *added = built->mesh;
    added->slot = slot;
    added->built = built;
    hold(&built->held);
    added->alpha_map = map;
    if (map)
        alpha_map_at(world, map)->users++;
    return GN_SUCCESS;
}

gn_result gn_add_built_mesh(gn_world *world, gn_built_mesh *built, gn_alpha_map map, gn_mesh *mesh) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    REQUIRE(g, mesh, "mesh is null");
    *mesh = (gn_mesh){0};
    REQUIRE(g, built, "built is null");
    REQUIRE(g, !world->has_bvhs || built->blas.width == bvh_width(g),
            "built has a bvh_width of %u, and this world needs %u: use gn_get_build_desc", built->blas.width,
            bvh_width(g));
    TRY(gn_check_upload(g, max_u64(built->mesh.geometry_size, world->has_bvhs ? built->blas.size : 0)));
    if (!built->peaks)
        return add(world, built, 0, mesh);
    world_alpha_map *found;
    TRY(POOL_FIND(g, &world->alpha_maps, map, &found));
    REQUIRE(g, found->peaks == built->peaks, "map is not the one that the mesh was built with");
    return add(world, built, map.index, mesh);
}

// The BLAS is left to gn_record_world, which builds those of all the new meshes side by side.
gn_result gn_add_mesh(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_mesh_desc d = gn_default_mesh();
    REQUIRE(g, mesh, "mesh is null");
    *mesh = (gn_mesh){0};
    TRY(GPU_READ_DESC(g, &d, desc));
    world_alpha_map *map;
    TRY(gn_find_alpha_map(world, &d, &map));
    gn_built_mesh *built;
    gn_mesh made;
    TRY(gn_pack_mesh(g, &d, map ? map->peaks : NULL, &built));
    gn_result result = add(world, built, map ? d.alpha_map.index : 0, &made);
    gn_release_built_mesh(built);
    TRY(result);
    world_mesh *added = mesh_at(world, made.index);
    added->is_urgent = true;
    result =
        gn_gpu_allocate(g, GPU_HEAP_DEVICE, added->geometry_size, &world->geometry_bytes, &added->geometry);
    if (result == GN_SUCCESS)
        *mesh = made;
    else
        (void)gn_remove_mesh(world, made);
    return result;
}

bool gn_is_mesh_ready(const gn_world *world, gn_mesh mesh) {
    return world && pool_holds(&world->meshes, mesh.index, mesh.generation) &&
           is_ready(mesh_at(world, mesh.index));
}

void gn_mesh_free(gn_world *world, world_mesh *mesh) {
    gpu *g = world->g;
    for (mesh_queue queue = 0; queue < MESH_QUEUES; queue++)
        gn_unqueue_mesh(world, queue, mesh);
    if (mesh->alpha_map)
        alpha_map_at(world, mesh->alpha_map)->users--;
    gn_leave_topology(world, mesh);
    gn_release_built_mesh(mesh->built);
    gn_host_free(g, mesh->import);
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
    gn_bequeath_mesh(world, mesh.index);
    gn_mesh_free(world, found);
    gn_pool_remove(&world->meshes, mesh.index);
    return GN_SUCCESS;
}
