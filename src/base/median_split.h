// Splits points along an axis, as each step of a k-d tree does.
#ifndef GNOMON_BASE_MEDIAN_SPLIT_H
#define GNOMON_BASE_MEDIAN_SPLIT_H

#include "base/random.h"

typedef struct located {
    float at[3];
    uint32_t index; // The caller's.
} located;

// Hoare's selection: it puts the point at `count / 2` in its sorted place, with none that lies farther along
// the axis before it, and none that lies less far after it.
void median_split(located *points, uint32_t count, int axis, rng *random);

#endif
