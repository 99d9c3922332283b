// The inputs of fold.comp. This header compiles as both C and GLSL.
#ifndef GNOMON_VULKAN_SUMS_FOLD_H
#define GNOMON_VULKAN_SUMS_FOLD_H

#include "gpu/types.h"

#define FOLD_GROUP 64u

// These are in the fixed point of gn_record_sensors.
STRUCT(folded_sum) {
    u32 total_low, total_high, least, most;
};
ARRAY(folded_sums, folded_sum, 16)

STRUCT(fold_push) {
    POINTER(const_words) sums;
    POINTER(folded_sums) folded;
    u32 count, run_count;
};
ASSERT_SIZE(fold_push, 24)

#endif
