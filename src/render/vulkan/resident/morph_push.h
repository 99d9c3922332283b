// What morph.comp is given: the colours of an instance or one of its UV sets, as plain floats.
#ifndef GNOMON_VULKAN_RESIDENT_MORPH_PUSH_H
#define GNOMON_VULKAN_RESIDENT_MORPH_PUSH_H

#include "gpu/types.h"

#define MORPH_GROUP 64u

STRUCT(offsets_record) {
    POINTER(const_floats) values; // null for a target that leaves them alone
};
CONST_ARRAY(offsets_records, offsets_record, 8)

STRUCT(morph_push) {
    POINTER(const_floats) rest;
    POINTER(offsets_records) targets;
    POINTER(const_floats) target_weights;
    POINTER(floats) morphed;
    u32 value_count, target_count;
    u32 is_clamped, unused; // to [0, 1]
};
ASSERT_SIZE(morph_push, 48)

#endif
