// The push constants of probe.comp.
#ifndef GNOMON_TESTS_PROBE_H
#define GNOMON_TESTS_PROBE_H

#include "gpu/types.h"

// A scene's lights get ids that are far apart, and collide in their low bits.
#define LIGHT_ID(index) (4096u * (index) + 3u)
#define LIGHT_INDEX(id) ((id) / 4096u)

// This replaces a surface's number if the lights came out of order, or with an unknown id or a share that was
// not expected.
#define PROBE_FAULT 0xffffffffu

STRUCT(probe_push) {
    POINTER(uvec2s) mask;
    POINTER(words) surfaces;
    POINTER(words) lit;    // for each sample, a bit a light
    POINTER(words) shares; // null, or for each sample a float a light
    u32 width, samples, sample_count;
    u32 light_count, light_words;
    u32 by_id; // looks each light up, in place of walking
    u32 of_points;
    u32 color; // 1 to 3 read red, green or blue, and 0 reads one float
};
ASSERT_SIZE(probe_push, 64)

#endif
