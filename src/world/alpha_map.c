#include "world/bvh/trim.h"

#define MAX_MAP_SIZE 32768

static size_t texel_count(const gn_alpha_map_desc *d) {
    return (size_t)d->width * d->height;
}

void gn_alpha_map_free(gn_world *world, world_alpha_map *map) {
    world->unbuilt_maps -= map->desc.alphas != NULL;
    gn_host_free(world->g, (void *)map->desc.alphas);
    map->desc.alphas = NULL;
    gn_host_free(world->g, map->peaks);
    map->peaks = NULL;
    gn_gpu_release(world->g, &map->texels);
}

static gn_result copy_texels(gn_world *world, world_alpha_map *map, const gn_alpha_map_desc *d) {
    uint8_t *packed;
    TRY(gn_host_new(world->g, &packed, texel_count(d), 1));
    for (size_t i = 0; i < texel_count(d); i++)
        packed[i] = d->alphas[i * d->texel_stride];
    map->desc = *d;
    map->desc.alphas = packed;
    world->unbuilt_maps++;
    if (world->has_bvhs)
        TRY(gn_find_alpha_peaks(world->g, map));
    return gn_gpu_allocate(world->g, GPU_HEAP_DEVICE, texel_count(d), &world->geometry_bytes, &map->texels);
}

gn_result gn_add_alpha_map(gn_world *world, const gn_alpha_map_desc *desc, gn_alpha_map *map) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_alpha_map_desc d = gn_default_alpha_map();
    REQUIRE(g, map, "map is null");
    *map = (gn_alpha_map){0};
    TRY(GPU_READ_DESC(g, &d, desc));
    REQUIRE(g, d.width >= 1 && d.width <= MAX_MAP_SIZE, "desc.width is %u, not 1 to %d", d.width,
            MAX_MAP_SIZE);
    REQUIRE(g, d.height >= 1 && d.height <= MAX_MAP_SIZE, "desc.height is %u, not 1 to %d", d.height,
            MAX_MAP_SIZE);
    REQUIRE(g, d.alphas, "desc.alphas is null");
    REQUIRE(g, d.texel_stride > 0, "desc.texel_stride is 0");
    REQUIRE(g, (uint32_t)d.wrap_u <= GN_WRAP_MIRROR, "desc.wrap_u is no gn_wrap");
    REQUIRE(g, (uint32_t)d.wrap_v <= GN_WRAP_MIRROR, "desc.wrap_v is no gn_wrap");

    gn_alpha_map made;
    TRY(gn_pool_add(g, &world->alpha_maps, &made.index, &made.generation));
    gn_result result = copy_texels(world, pool_at(&world->alpha_maps, made.index), &d);
    if (result == GN_SUCCESS)
        *map = made;
    else
        (void)gn_remove_alpha_map(world, made);
    return result;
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

gn_result gn_upload_alpha_maps(gn_world *world, VkCommandBuffer commands) {
    for (uint32_t i = 1; world->unbuilt_maps > 0; i++) {
        world_alpha_map *map = pool_at(&world->alpha_maps, i);
        if (!map->desc.alphas)
            continue;
        TRY(gn_gpu_upload(world->g, commands, map->texels, 0, map->desc.alphas, texel_count(&map->desc)));
        gn_host_free(world->g, (void *)map->desc.alphas);
        map->desc.alphas = NULL;
        world->unbuilt_maps--;
    }
    return GN_SUCCESS;
}
