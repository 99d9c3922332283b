#include "gltf/codecs/ktx2/astc.h"

#include <stddef.h>

static uint32_t replicate(uint32_t value, uint32_t bits, uint32_t wanted) {
    uint32_t result = 0, filled = 0;
    for (; filled < wanted; filled += bits)
        result = result << bits | value;
    return result >> (filled - wanted);
}

uint8_t astc_endpoint(uint32_t value, uint32_t bits, uint32_t radix) {
    // A digit is worth `step`. `spread` scatters the low bits over nine, where a is the lowest.
    static const struct {
        uint32_t radix, bits, step;
        char spread[10];
    } ranges[] = {{3, 2, 93, "b000b0bb0"},
                  {3, 4, 22, "dcb000dcb"},
                  {3, 6, 5, "fedcb000f"},
                  {5, 3, 26, "cb0000cbc"},
                  {5, 5, 6, "edcb0000e"}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (ranges[i].radix != radix || ranges[i].bits != bits)
            continue;
        uint32_t spread = 0, mirror = value & 1 ? 511 : 0;
        for (const char *letter = ranges[i].spread; *letter; letter++)
            spread = spread << 1 | (*letter == '0' ? 0 : value >> (*letter - 'a') & 1);
        return (uint8_t)((mirror & 128) | (((value >> bits) * ranges[i].step + spread) ^ mirror) >> 2);
    }
    return (uint8_t)replicate(value, bits, 8);
}

uint8_t astc_weight(uint32_t value, uint32_t bits) {
    uint32_t weight = replicate(value, bits, 6);
    return (uint8_t)(weight + (weight > 32));
}

static uint32_t hash(uint32_t n) {
    n = (n ^ n >> 15) * 0xeede0891u;
    n = (n ^ n >> 5) * 0x10001u;
    n ^= n >> 7;
    n ^= n >> 3;
    n ^= n << 6;
    return n ^ n >> 17;
}

// Each subset has a sawtooth over the block, whose slopes and phase come from the hash. The highest wins.
static uint32_t sawtooth(uint32_t seed, uint32_t subset_count, uint32_t subset, const uint32_t position[2]) {
    uint32_t random = hash(seed + (subset_count - 1) * 1024), height = random >> (14 - 4 * subset);
    const uint32_t shifts[] = {subset_count == 3 ? 6 : 5, seed & 2 ? 4 : 5};
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t root = random >> (8 * subset + 4 * axis) & 15;
        height += (root * root >> shifts[(seed ^ axis) & 1]) * position[axis];
    }
    return height % 64;
}

uint32_t astc_partition(uint32_t seed, uint32_t subset_count) {
    uint32_t subsets = 0;
    for (uint32_t texel = 0; texel < 16; texel++) {
        // A block this small doubles its coordinates.
        const uint32_t position[] = {texel % 4 * 2, texel / 4 * 2};
        uint32_t winner = 0, highest = 0;
        for (uint32_t subset = 0; subset < subset_count; subset++) {
            uint32_t height = sawtooth(seed, subset_count, subset, position);
            winner = height > highest ? subset : winner;
            highest = height > highest ? height : highest;
        }
        subsets |= winner << 2 * texel;
    }
    return subsets;
}
