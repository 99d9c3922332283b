// The calls that a host makes on its loader threads.
#include "world/built/built.h"

#define MIN_BVH_WIDTH 2u

gn_result gn_get_build_desc(const gn_world *world, gn_build_desc *build) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    const gpu *g = world->g;
    gn_build_desc given;
    TRY(GPU_READ_DESC(g, &given, build));
    const gn_build_desc d = {.size = given.size,
                             .bvh_width = world->has_bvhs ? bvh_width(g) : 0,
                             .user = g->host.user,
                             .log = g->host.log,
                             .host_allocator = g->host.host_allocator,
                             .parallel_loop = g->host.parallel_loop,
                             .build_threads = world->threads};
    memcpy(build, &d, d.size);
    return GN_SUCCESS;
}

// Reads `build` into `b`, and makes a `gpu` of it that has no device.
static gn_result open_build(const gn_build_desc *build, gn_build_desc *b, gpu *g) {
    *b = gn_default_build();
    // The log is taken before the descriptor is checked, so that it can be told what is wrong.
    if (build)
        memcpy(b, build, min_u64(build->size, sizeof *b));
    *g = (gpu){.host = {.user = b->user,
                        .log = b->log,
                        .host_allocator = b->host_allocator,
                        .parallel_loop = b->parallel_loop}};
    TRY(GPU_READ_DESC(g, b, build));
    REQUIRE(g, b->bvh_width == 0 || (b->bvh_width >= MIN_BVH_WIDTH && b->bvh_width <= BVH_MAX_WIDTH),
            "build.bvh_width is %u, not 0 or %u to %u", b->bvh_width, MIN_BVH_WIDTH, BVH_MAX_WIDTH);
    return GN_SUCCESS;
}

gn_result gn_build_alpha_map(const gn_build_desc *build, const gn_alpha_map_desc *desc,
                             gn_built_alpha_map **built) {
    gn_build_desc b;
    gpu g;
    if (built)
        *built = NULL;
    TRY(open_build(build, &b, &g));
    REQUIRE(&g, built, "built is null");
    return gn_pack_alpha_map(&g, desc, b.bvh_width > 0, built);
}

gn_result gn_build_mesh(const gn_build_desc *build, const gn_mesh_desc *desc, const gn_built_alpha_map *map,
                        gn_built_mesh **built) {
    gn_build_desc b;
    gpu g;
    if (built)
        *built = NULL;
    TRY(open_build(build, &b, &g));
    REQUIRE(&g, built, "built is null");
    gn_mesh_desc d = gn_default_mesh();
    TRY(GPU_READ_DESC(&g, &d, desc));
    REQUIRE(&g, map || !d.alpha_map.index, "desc.alpha_map is set, but a built mesh takes a built map");
    gn_built_mesh *made;
    TRY(gn_pack_mesh(&g, &d, map ? map->peaks : NULL, &made));
    gn_result result = b.bvh_width
                           ? gn_pack_blases(&g, b.bvh_width, gn_thread_count(b.build_threads), &made, 1)
                           : GN_SUCCESS;
    if (result == GN_SUCCESS)
        *built = made;
    else
        gn_release_built_mesh(made);
    return result;
}

// Returns whether that was the last holder. If so, `g` can free the object.
static bool let_go(holding *held, gpu *g) {
    if (gn_atomic_add(&held->holders, -1) > 0)
        return false;
    *g = (gpu){.host.host_allocator = held->allocator};
    return true;
}

void gn_release_alpha_peaks(alpha_peaks *peaks) {
    gpu g;
    if (!peaks || !let_go(&peaks->held, &g))
        return;
    gn_host_free(&g, peaks->values);
    gn_host_free(&g, peaks);
}

void gn_release_built_alpha_map(gn_built_alpha_map *built) {
    gpu g;
    if (!built || !let_go(&built->held, &g))
        return;
    gn_release_alpha_peaks(built->peaks);
    gn_host_free(&g, built->texels);
    gn_host_free(&g, built);
}

void gn_release_built_mesh(gn_built_mesh *built) {
    gpu g;
    if (!built || !let_go(&built->held, &g))
        return;
    gn_release_alpha_peaks(built->peaks);
    gn_host_free(&g, built->geometry);
    gn_host_free(&g, built->blas.bytes);
    gn_host_free(&g, built);
}
