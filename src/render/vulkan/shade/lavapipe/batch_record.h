// The state of the sums that light_batches.comp makes. This header compiles as both C and GLSL.
#ifndef GNOMON_VULKAN_SHADE_LAVAPIPE_BATCH_RECORD_H
#define GNOMON_VULKAN_SHADE_LAVAPIPE_BATCH_RECORD_H

#include "gpu/types.h"

#define BATCH_LIGHTS 1024u // One dispatch adds at most this many lights to a surface.

// Both arrays have an element for each sample, of which a surface uses its first sample's.
STRUCT(batch_record) {
    POINTER(vec4s) sums;      // Each is a light_sum. They cover the whole picture.
    POINTER(uvec2) iterators; // Each is a gn_lights. They cover only the rows that are being summed.
    u32 first_row, batch;
};
ASSERT_SIZE(batch_record, 24)
CONST_ARRAY(batch_records, batch_record, 8)

#endif
