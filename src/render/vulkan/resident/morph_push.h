// The inputs of morph.comp, which treats an instance's colours or one of its UV sets as an array of floats.
#ifndef GNOMON_VULKAN_RESIDENT_MORPH_PUSH_H
#define GNOMON_VULKAN_RESIDENT_MORPH_PUSH_H

#include "gpu/types.h"

#define MORPH_GROUP 64u

STRUCT(morph_offsets_record) {
    POINTER(const_floats) values; // It is null for a target that leaves the attribute alone.
};
CONST_ARRAY(morph_offsets_records, morph_offsets_record, 8)

STRUCT(morph_push) {
    POINTER(const_floats) rest;
    POINTER(morph_offsets_records) targets;
    POINTER(const_floats) target_weights;
    POINTER(floats) morphed;
    u32 value_count, target_count;
    u32 is_clamped, unused; // Colours are clamped to [0, 1].
};
ASSERT_SIZE(morph_push, 48)

#endif
