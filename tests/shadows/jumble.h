// Seeded random scenes: shapes over a ground, turned, stretched and mirrored, among lights of every kind.
#ifndef GNOMON_TESTS_JUMBLE_H
#define GNOMON_TESTS_JUMBLE_H

#include "base/random.h"
#include "support/truth.h"

typedef struct jumble {
    scene scene; // free it
    shadow_masks masks;
    rng random;
} jumble;

// Instance 0 is the ground, and light 0 a sun. Even seeds have cut-outs.
jumble jumble_make(uint64_t seed, uint32_t instances, uint32_t lights);

// Each gives an element a new place and mask, and new flags, in the current pose.
void jumble_toss_instance(jumble *j, uint32_t index);
void jumble_toss_light(jumble *j, uint32_t index);

// Makes the boxes, balls, single shards and leaves translucent.
void jumble_glaze(jumble *j);

// Gives a size to all but every third light.
void jumble_soften(jumble *j);

#endif
