// What the GPU makes the instances of a driver's TLAS from, beside their records.
#ifndef GNOMON_WORLD_DRIVER_MEMBERS_H
#define GNOMON_WORLD_DRIVER_MEMBERS_H

#include "world/records.h"

#define MEMBERS_GROUP 64

// These are the last 16 bytes of a VkAccelerationStructureInstanceKHR.
STRUCT(driver_member) {
    u32 index_and_mask, offset_and_flags;
    uvec2 blas;
};
ASSERT_SIZE(driver_member, 16)
CONST_ARRAY(const_driver_members, driver_member, 16)

STRUCT(members_push) {
    POINTER(const_driver_members) members;
    POINTER(const_instances) records;
    POINTER(uvec4s) instances;
    ivec3 anchor;
    u32 count;
};
ASSERT_SIZE(members_push, 40)

#endif
