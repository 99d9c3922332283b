// Splits points along an axis, as each step of a k-d tree does.
#ifndef GNOMON_BASE_RANK_SPLIT_H
#define GNOMON_BASE_RANK_SPLIT_H

#include "base/random.h"

typedef struct located {
    float at[3];
    uint32_t index; // The caller's.
} located;

// Hoare's selection: it puts the point at `rank` in its sorted place, with none that lies farther along
// the axis before it, and none that lies less far after it.
void gn_split_at_rank(located *points, uint32_t count, uint32_t rank, int axis, rng *random);

#endif
