// A job of hilbert.comp.
#ifndef GNOMON_WORLD_BVH_HILBERT_H
#define GNOMON_WORLD_BVH_HILBERT_H

#include "world/records.h"

// These are the kernel's three forms, in the order in which they run.
#define HILBERT_KEYS 0u
#define HILBERT_MERGE 1u
#define HILBERT_SHAPE 2u

#define MERGED_RUNS 4u // Each pass of the sort merges this many runs into one.

ARRAY(sort_keys, uvec3, 8)

STRUCT(hilbert_job) {
    POINTER(const_vec3s) positions;
    POINTER(const_uvec3s) indices;
    POINTER(const_vec2s) corners;
    POINTER(sort_keys) keys;
    POINTER(sort_keys) merged_keys;
    POINTER(uvec4s) nodes;
    POINTER(words) triangle_ids;
    POINTER(vec2s) leaf_corners;
    vec3 lo; // The curve fills a cube that starts here.
    float side;
    u32 triangle_count, child_count, corner_stride;
    u32 run_length; // of the sorted runs in `keys`
};
ASSERT_SIZE(hilbert_job, 96)
CONST_ARRAY(const_hilbert_jobs, hilbert_job, 16)

#endif
