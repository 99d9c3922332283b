// What deform.comp is told.
#ifndef GNOMON_WORLD_DEFORM_H
#define GNOMON_WORLD_DEFORM_H

#include "world/records.h"

#define DEFORM_GROUP 64

#define DEFORM_VERTICES 0u
#define DEFORM_TRIANGLES 1u
#define DEFORM_CHILDREN 2u

STRUCT(deform_push) {
    POINTER(const_floats) new_positions;
    POINTER(const_floats) new_normals;
    POINTER(vec3s) positions;
    POINTER(vec3s) normals;
    POINTER(const_uvec3s) indices;
    POINTER(vec4s) nodes;
    POINTER(vec4s) triangles;
    POINTER(const_words) triangle_ids;
    u32 position_stride, normal_stride; // in floats
    u32 first, count;
    vec3 origin; // the mesh's, which the new positions still hold
    u32 unused;
};
ASSERT_SIZE(deform_push, 96)

#endif
