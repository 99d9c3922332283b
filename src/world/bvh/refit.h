// The push constants of refit.comp.
#ifndef GNOMON_WORLD_BVH_REFIT_H
#define GNOMON_WORLD_BVH_REFIT_H

#include "world/records.h"

#define REFIT_GROUP 64

STRUCT(refit_push) {
    POINTER(const_vec3s) positions;
    POINTER(const_uvec3s) indices;
    POINTER(vec4s) nodes;
    POINTER(vec4s) triangles;
    POINTER(const_words) triangle_ids;
    u32 first, count; // a run of triangles, or of children
};
ASSERT_SIZE(refit_push, 48)

#endif
