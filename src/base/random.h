// A seeded generator (SplitMix64) that gives the same numbers everywhere.
#ifndef GNOMON_BASE_RANDOM_H
#define GNOMON_BASE_RANDOM_H

#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *r) {
    uint64_t z = r->state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

// Returns an integer in [0, count).
static inline uint32_t rng_below(rng *r, uint32_t count) {
    return (uint32_t)(((rng_next(r) >> 32) * count) >> 32);
}

// Returns one of `total` places, from part number `index` of `count` even parts. There must be no more parts
// than places.
static inline uint64_t rng_stratified(rng *r, uint64_t index, uint64_t count, uint64_t total) {
    uint64_t first = index * total / count, end = (index + 1) * total / count;
    return first + rng_next(r) % (end - first);
}

// Returns a number in [lo, hi).
static inline double rng_between(rng *r, double lo, double hi) {
    return lo + (hi - lo) * (double)(rng_next(r) >> 11) * 0x1p-53;
}

#endif
