// The formulas of ASTC that UASTC inherits.
#ifndef GNOMON_GLTF_CODECS_KTX2_ASTC_H
#define GNOMON_GLTF_CODECS_KTX2_ASTC_H

#include <stdint.h>

// Expands an endpoint to 8 bits. `value` has `bits` low bits, and above them a digit below `radix`: a trit
// for 3, a quint for 5, and none for 1. Only UASTC's ranges are known.
uint8_t astc_endpoint(uint32_t value, uint32_t bits, uint32_t radix);

// Expands a weight to the range from 0 to 64.
uint8_t astc_weight(uint32_t value, uint32_t bits);

// Returns the subset of each texel of a 4 x 4 block, in two bits each. There are 2 or 3 subsets.
uint32_t astc_partition(uint32_t seed, uint32_t subset_count);

#endif
