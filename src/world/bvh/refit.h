// A job of refit.comp.
#ifndef GNOMON_WORLD_BVH_REFIT_H
#define GNOMON_WORLD_BVH_REFIT_H

#include "world/records.h"

STRUCT(refit_job) {
    POINTER(const_vec3s) positions;
    POINTER(const_uvec3s) indices;
    POINTER(vec4s) nodes;
    POINTER(vec4s) triangles;
    POINTER(const_words) triangle_ids;
    u32 first, count; // a run of triangles, or of children
};
ASSERT_SIZE(refit_job, 48)
CONST_ARRAY(const_refit_jobs, refit_job, 16)

#endif
