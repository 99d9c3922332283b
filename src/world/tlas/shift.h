// Measures a TLAS's boxes from another anchor.
#ifndef GNOMON_WORLD_TLAS_SHIFT_H
#define GNOMON_WORLD_TLAS_SHIFT_H

#include "world/records.h"

#define SHIFT_GROUP 64

// A box is widened by this share of its coordinates, which covers their rounding and that of a slab test.
#define BOX_ROUNDING (1.0f / 4194304.0f)

STRUCT(shift_push) {
    POINTER(vec4s) children;
    vec3 shift;
    u32 count;
};
ASSERT_SIZE(shift_push, 24)

// Moves a box's low side if `outward` is -1, or its high side if it is 1.
#define SHIFTED_SIDE(absolute, side, shift, outward) \
    ((side) + (shift) + (outward)*BOX_ROUNDING * absolute((side) + (shift)))

#ifndef VULKAN

static inline vec3 shift_between(ivec3 from, ivec3 to) {
    return vec3_rounded(anchor_position((ivec3){from.x - to.x, from.y - to.y, from.z - to.z}));
}

static inline vec3 shifted_corner(vec3 corner, vec3 shift, float outward) {
    return (vec3){SHIFTED_SIDE(fabsf, corner.x, shift.x, outward),
                  SHIFTED_SIDE(fabsf, corner.y, shift.y, outward),
                  SHIFTED_SIDE(fabsf, corner.z, shift.z, outward)};
}

static inline bvh_child shifted_child(bvh_child child, vec3 shift) {
    return (bvh_child){shifted_corner(child.lo, shift, -1), child.reference,
                       shifted_corner(child.hi, shift, 1), child.tag};
}

#endif

#endif
