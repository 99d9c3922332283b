// A sum over many directions, as its kernels see it. This header compiles as both C and GLSL.
#ifndef GNOMON_SHADOWS_SUMS_RECORDS_H
#define GNOMON_SHADOWS_SUMS_RECORDS_H

#include "gpu/types.h"

// The pixels of each square of this side fall into classes, and each class has directions of its own.
#define CLASS_SIDE 4u
#define SKY_CLASSES (CLASS_SIDE * CLASS_SIDE)

#define UNFILTERED_SKY_RAYS 256u // From this many rays up there is one class, and no filter.
#define MOST_SHARED_SKY_RAYS 16u // Up to this many, a pixel traces only its main surface.

STRUCT(sum_record) {
    // Each class has `count` unit directions, one class after another. Their weights are in w, and sum to 1.
    POINTER(const_vec4s) directions;
    u32 count, classes;
    float reach;
    float contact_reach; // It is 0 if contact is not wanted.
    float total_weight;
    u32 mask, weighs_by_cosine, traces_every_surface;
};
ASSERT_SIZE(sum_record, 40)

#endif
