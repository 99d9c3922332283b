// Adds alpha maps to a world, and removes them.
#include "world/built/built.h"

static gn_result add(gn_world *world, gn_built_alpha_map *built, gn_alpha_map *map) {
    handle_queue *waiting = &world->waiting_maps;
    TRY(handle_queue_reserve(world->g, waiting));
    TRY(gn_pool_add(world->g, &world->alpha_maps, &map->index, &map->generation));
    waiting->handles[waiting->count++] = (queued_handle){map->index, map->generation};
    world_alpha_map *added = alpha_map_at(world, map->index);
    added->built = built;
    added->peaks = built->peaks;
    hold(&built->held);
    hold(&built->peaks->held);
    return GN_SUCCESS;
}

gn_result gn_add_built_alpha_map(gn_world *world, gn_built_alpha_map *built, gn_alpha_map *map) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    REQUIRE(world->g, map, "map is null");
    *map = (gn_alpha_map){0};
    REQUIRE(world->g, built, "built is null");
    TRY(gn_check_upload(world->g, texel_bytes(built->peaks)));
    return add(world, built, map);
}

gn_result gn_add_alpha_map(gn_world *world, const gn_alpha_map_desc *desc, gn_alpha_map *map) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    REQUIRE(g, map, "map is null");
    *map = (gn_alpha_map){0};
    gn_built_alpha_map *built;
    gn_alpha_map made;
    TRY(gn_pack_alpha_map(g, desc, world->has_bvhs, &built));
    gn_result result = add(world, built, &made);
    gn_release_built_alpha_map(built);
    TRY(result);
    world_alpha_map *added = alpha_map_at(world, made.index);
    added->is_urgent = true;
    result = gn_gpu_allocate(g, GPU_HEAP_DEVICE, texel_bytes(added->peaks), &world->geometry_bytes,
                             &added->texels);
    if (result == GN_SUCCESS)
        *map = made;
    else
        (void)gn_remove_alpha_map(world, made);
    return result;
}

gn_result gn_find_alpha_map(const gn_world *world, const gn_mesh_desc *d, world_alpha_map **map) {
    *map = NULL;
    if (d->opacity == GN_OPACITY_OPAQUE || !d->alpha_map.index)
        return GN_SUCCESS;
    return gn_pool_find(world->g, &world->alpha_maps, d->alpha_map.index, d->alpha_map.generation,
                        "desc.alpha_map", map);
}

void gn_alpha_map_free(gn_world *world, world_alpha_map *map) {
    gn_release_built_alpha_map(map->built);
    gn_release_alpha_peaks(map->peaks);
    gn_gpu_release(world->g, &map->texels);
    *map = (world_alpha_map){.slot = map->slot};
}

gn_result gn_remove_alpha_map(gn_world *world, gn_alpha_map map) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    world_alpha_map *found;
    TRY(POOL_FIND(world->g, &world->alpha_maps, map, &found));
    REQUIRE(world->g, found->users == 0, "map is still used by %u meshes", found->users);
    gn_alpha_map_free(world, found);
    gn_pool_remove(&world->alpha_maps, map.index);
    return GN_SUCCESS;
}
