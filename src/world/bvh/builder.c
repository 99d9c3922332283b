// Keeps gnomon's own BVHs up to date. A mesh from CPU memory brings its BLAS with it, from built/blas.c.
#include "world/builder.h"

static gn_result build_tlas(gn_world *world, VkCommandBuffer commands, const index_list *instances,
                            const bvh_input *items, top_level *top) {
    gpu *g = world->g;
    wide_bvh built;
    if (!gn_build_bvh(g, items, &built))
        return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory for a BVH of %u instances", instances->count);
    VkDeviceSize size = built.child_count * sizeof(bvh_child);
    top->root = built.root;
    top->levels = built.level_count;
    gn_result result = gn_gpu_reserve(g, size, &world->tree_bytes, &top->nodes);
    if (result == GN_SUCCESS)
        result = gn_gpu_upload(g, commands, top->nodes, 0, built.children, size);
    gn_host_free(g, built.children);
    return result;
}

const builder gn_bvh_builder = {
    .build_device_blases = gn_build_hilbert_bvhs, .refit_blases = gn_refit_bvhs, .build_tlas = build_tlas};
