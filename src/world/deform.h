// The push constants of deform.comp.
#ifndef GNOMON_WORLD_DEFORM_H
#define GNOMON_WORLD_DEFORM_H

#include "gpu/types.h"

#define DEFORM_GROUP 64

STRUCT(deform_push) {
    POINTER(const_floats) new_positions;
    POINTER(const_floats) new_normals;
    POINTER(vec3s) positions;
    POINTER(vec3s) normals;
    u32 position_stride, normal_stride; // in floats
    vec3 origin;                        // the mesh's local origin, which the new positions still include
    u32 count;
};
ASSERT_SIZE(deform_push, 56)

#endif
