// Divides a run of boxes in two by the surface area heuristic (SAH).
#ifndef GNOMON_WORLD_BVH_SAH_H
#define GNOMON_WORLD_BVH_SAH_H

#include "gpu/gpu.h"
#include "world/records.h"

// It has four components so that compilers use vector instructions. The last has no meaning.
typedef struct box4 {
    float lo[4], hi[4];
} box4;

typedef struct item_run {
    box4 bounds;
    bvh_child *items;
    uint32_t count;
} item_run;

item_run gn_run_of(bvh_child *items, uint32_t count);

// Reorders a run into two that are not empty; `evenly` halves it instead. Returns false for a run of at most
// `leaf_size` items that is better left whole.
bool gn_split_run(const item_run *run, uint32_t leaf_size, bool evenly, item_run halves[2]);

static inline float half_area(const box4 *box) {
    float x = box->hi[0] - box->lo[0], y = box->hi[1] - box->lo[1], z = box->hi[2] - box->lo[2];
    return x * y + y * z + z * x;
}

static inline float child_area(const bvh_child *child) {
    return half_area(
        &(box4){{child->lo.x, child->lo.y, child->lo.z}, {child->hi.x, child->hi.y, child->hi.z}});
}

#endif
