// Builds a wide BVH over boxes.
#ifndef GNOMON_WORLD_BVH_BVH_H
#define GNOMON_WORLD_BVH_BVH_H

#include "gpu/gpu.h"
#include "world/records.h"

typedef struct wide_bvh {
    bvh_child *children; // level by level from the root
    uint32_t child_count;
    uint32_t root;
    uint32_t level_count;
    uint32_t level_ends[BVH_MAX_DEPTH];
} wide_bvh;

typedef struct bvh_input {
    bvh_child *items; // reordered by the build
    uint32_t count;   // at least 1
    uint32_t width;
    // True groups up to `width` items in a leaf that refers to them by position. False makes each item a
    // child as it is, and gives a node the union of the tags below it.
    bool has_leaves;
    uint32_t threads;
} bvh_input;

// Returns false when memory runs out. The BVH is the same on any number of threads. The caller frees
// `children`.
bool gn_build_bvh(const gpu *g, const bvh_input *input, wide_bvh *out);

#endif
