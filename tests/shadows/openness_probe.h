// What openness_probe.comp takes and gives.
#ifndef GNOMON_TESTS_OPENNESS_PROBE_H
#define GNOMON_TESTS_OPENNESS_PROBE_H

#include "gpu/types.h"

// This is a gn_openness, and the number of its surface.
STRUCT(open_sample) {
    float share, contact_share, sum;
    vec3 direction, tint;
    u32 surface;
};
ASSERT_SIZE(open_sample, 40)
ARRAY(open_samples, open_sample, 8)

STRUCT(openness_push) {
    POINTER(uvec2s) mask;
    POINTER(open_samples) found;
    u32 width, samples, count, of_points;
};
ASSERT_SIZE(openness_push, 32)

#endif
