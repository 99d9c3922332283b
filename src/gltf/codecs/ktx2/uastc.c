#include "gltf/codecs/ktx2/uastc.h"

#include "base/integers.h"
#include "gltf/codecs/ktx2/astc.h"

enum {
    MODE_COUNT = 19,
    SOLID_MODE = 8,
    LONGEST_MODE_CODE = 7,
    MOST_PATTERNS = 30,
    MOST_ENDPOINT_VALUES = 18
};

// A pattern is one of ASTC's partitions, named by its seed.
typedef struct pattern_set {
    uint8_t subset_count, index_bits, count;
    uint16_t seeds[MOST_PATTERNS];
} pattern_set;

static const pattern_set whole = {1, 0, 1, {0}};
static const pattern_set halves = {2, 5, 30, {28,  20,  16,  29,  91,  9,   107, 72,  149, 204,
                                              50,  114, 496, 17,  78,  39,  252, 828, 43,  156,
                                              116, 210, 476, 273, 684, 359, 246, 195, 694, 524}};
static const pattern_set thirds = {3, 4, 11, {260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254}};
static const pattern_set merged_thirds = {
    2, 5, 19, {36, 48, 61, 137, 161, 183, 226, 281, 302, 307, 479, 495, 593, 594, 605, 799, 812, 988, 993}};

// A block holds its mode's code, hints for transcoders, its pattern or its second plane's channel, its
// endpoints and then its weights.
typedef struct mode {
    uint8_t code, code_bits, hint_bits;
    uint8_t channels; // Two are luminance and alpha.
    uint8_t endpoint_bits, radix, weight_bits;
    uint8_t planes; // In a second plane, one channel has weights of its own.
    const pattern_set *patterns;
} mode;

static const mode modes[MODE_COUNT] = {
    [0] = {0x01, 4, 15, 3, 6, 3, 4, 1, &whole},   [1] = {0x35, 6, 15, 3, 8, 1, 2, 1, &whole},
    [2] = {0x1d, 5, 15, 3, 4, 1, 3, 1, &halves},  [3] = {0x03, 5, 15, 3, 2, 3, 2, 1, &thirds},
    [4] = {0x13, 5, 15, 3, 3, 5, 2, 1, &halves},  [5] = {0x0b, 5, 15, 3, 8, 1, 3, 1, &whole},
    [6] = {0x1b, 5, 15, 3, 5, 5, 2, 2, &whole},   [7] = {0x07, 5, 15, 3, 3, 5, 2, 1, &merged_thirds},
    [8] = {0x17, 5, 0, 4, 8, 1, 0, 0, &whole},    [9] = {0x0f, 5, 23, 4, 4, 1, 2, 1, &halves},
    [10] = {0x02, 3, 17, 4, 4, 3, 4, 1, &whole},  [11] = {0x00, 2, 17, 4, 4, 3, 2, 2, &whole},
    [12] = {0x06, 3, 17, 4, 6, 3, 3, 1, &whole},  [13] = {0x1f, 5, 23, 4, 8, 1, 1, 2, &whole},
    [14] = {0x0d, 5, 23, 4, 8, 1, 2, 1, &whole},  [15] = {0x05, 7, 23, 2, 8, 1, 4, 1, &whole},
    [16] = {0x15, 6, 23, 2, 8, 1, 2, 1, &halves}, [17] = {0x25, 6, 23, 2, 8, 1, 2, 2, &whole},
    [18] = {0x09, 4, 15, 3, 5, 1, 5, 1, &whole}};

typedef struct pattern {
    uint32_t subsets; // They are two bits for each texel.
    uint32_t anchors; // The first texel of each subset has a bit here. Its weights lack their top bit.
} pattern;

// These are worked out when an image first uses the mode.
typedef struct mode_tables {
    bool is_filled;
    uint8_t endpoints[256], weights[32];
    pattern patterns[MOST_PATTERNS];
} mode_tables;

static void fill_tables(const mode *m, mode_tables *out) {
    for (uint32_t i = 0; i < (uint32_t)m->radix << m->endpoint_bits; i++)
        out->endpoints[i] = astc_endpoint(i, m->endpoint_bits, m->radix);
    for (uint32_t i = 0; i < 1u << m->weight_bits; i++)
        out->weights[i] = astc_weight(i, m->weight_bits);
    for (uint32_t i = 0; i < m->patterns->count; i++) {
        pattern p = {astc_partition(m->patterns->seeds[i], m->patterns->subset_count), 0};
        for (uint32_t texel = 0, seen = 0; texel < 16; texel++) {
            uint32_t subset = 1u << (p.subsets >> 2 * texel & 3);
            p.anchors |= seen & subset ? 0 : 1u << texel;
            seen |= subset;
        }
        out->patterns[i] = p;
    }
    out->is_filled = true;
}

typedef struct block_bits {
    uint64_t low, high;
} block_bits;

// `count` is at most 32, and may be 0.
static inline uint32_t take(block_bits *b, uint32_t count) {
    uint32_t bits = (uint32_t)(b->low & (((uint64_t)1 << count) - 1));
    b->low = b->low >> count | b->high << 1 << (63 - count);
    b->high >>= count;
    return bits;
}

// A colour is four lanes of 16 bits, so that one product weights all its channels. In this order, one shift
// packs them into bytes.
static const uint32_t lane_shifts[4] = {0, 32, 16, 48};
#define EACH_LANE UINT64_C(0x0001000100010001)

// `sum` is the two endpoints, with weights that total 64. ASTC widens endpoints to 16 bits first, by
// repeating their byte or, for sRGB, by appending 128. Either comes to a term that is added to the sum.
static inline uint32_t texel_of(uint64_t sum, bool is_srgb) {
    uint64_t widening = is_srgb ? 32 * EACH_LANE : (sum + 32 * EACH_LANE) >> 8 & 255 * EACH_LANE;
    uint64_t color = (sum + widening) >> 6 & 255 * EACH_LANE;
    return (uint32_t)(color | color >> 24);
}

// Each mode gets its own copy of these functions, in which its numbers are constants.
#define FOR_ONE_MODE static inline __attribute__((always_inline))

// All the trits or quints come first, five to 8 bits or three to 7, and then each value's low bits.
FOR_ONE_MODE void take_endpoints(block_bits *b, const mode *m, const mode_tables *t, uint64_t ends[3][2]) {
    uint32_t digits[MOST_ENDPOINT_VALUES] = {0}, count = 2u * m->channels * m->patterns->subset_count;
    uint32_t group = m->radix == 3 ? 5 : 3, group_bits = m->radix == 3 ? 8 : 7, packed = 0;
    uint32_t digit_count = m->radix > 1 ? count : 0;
#pragma GCC unroll 18
    for (uint32_t i = 0; i < digit_count; i++) {
        if (i % group == 0)
            packed = take(b, divide_up(min_u32(group, count - i) * group_bits, group));
        digits[i] = packed % m->radix;
        packed /= m->radix;
    }
    for (uint32_t i = 0; i < 6; i++)
        ends[i / 2][i % 2] = m->channels == 3 ? (uint64_t)255 << lane_shifts[3] : 0;
#pragma GCC unroll 18
    for (uint32_t i = 0; i < count; i++) {
        uint64_t value = t->endpoints[digits[i] << m->endpoint_bits | take(b, m->endpoint_bits)];
        uint32_t channel = i / 2 % m->channels;
        uint64_t *end = &ends[i / 2 / m->channels][i % 2];
        if (m->channels == 2)
            *end |= channel == 0 ? value * (EACH_LANE >> 16) : value << lane_shifts[3];
        else
            *end |= value << lane_shifts[channel];
    }
}

FOR_ONE_MODE bool decode_block(block_bits b, const mode *m, mode_tables *t, bool is_srgb,
                               uint32_t texels[16]) {
    if (!t->is_filled)
        fill_tables(m, t);
    take(&b, (uint32_t)m->code_bits + m->hint_bits);
    uint32_t index = take(&b, m->patterns->index_bits);
    if (index >= m->patterns->count)
        return false;
    pattern p = m->patterns->subset_count > 1 ? t->patterns[index] : (pattern){0, 1};
    uint32_t second_channel = m->planes == 2 && m->channels > 2 ? take(&b, 2) : 3;
    uint64_t second_lane = (uint64_t)UINT16_MAX << lane_shifts[second_channel], ends[3][2];
    take_endpoints(&b, m, t, ends);
    for (uint32_t i = 0; i < 16; i++) {
        const uint64_t *end = ends[p.subsets >> 2 * i & 3];
        uint32_t bits = m->weight_bits - (p.anchors >> i & 1);
        // A lane of the difference may borrow from the next, but the sum pays it back.
        uint64_t start = 64 * end[0], difference = end[1] - end[0];
        uint64_t sum = start + difference * t->weights[take(&b, bits)];
        if (m->planes == 2)
            sum = (sum & ~second_lane) | ((start + difference * t->weights[take(&b, bits)]) & second_lane);
        texels[i] = texel_of(sum, is_srgb);
    }
    return true;
}

static bool decode_solid(block_bits b, uint32_t texels[16]) {
    take(&b, modes[SOLID_MODE].code_bits);
    uint32_t color = take(&b, 32);
    for (int i = 0; i < 16; i++)
        texels[i] = color;
    return true;
}

static bool decode_in_mode(block_bits b, uint32_t index, mode_tables *tables, bool is_srgb,
                           uint32_t texels[16]) {
    // clang-format off
#define MODE(i) case i: return decode_block(b, &modes[i], &tables[i], is_srgb, texels)
    switch (index) {
        MODE(0); MODE(1); MODE(2); MODE(3); MODE(4); MODE(5); MODE(6); MODE(7); MODE(9);
        MODE(10); MODE(11); MODE(12); MODE(13); MODE(14); MODE(15); MODE(16); MODE(17); MODE(18);
        default: return index == SOLID_MODE && decode_solid(b, texels);
    }
    // clang-format on
}

const char *uastc_decode(const ktx2_header *h, const uint8_t *blocks, uint8_t *pixels) {
    uint8_t mode_of_code[1 << LONGEST_MODE_CODE];
    memset(mode_of_code, MODE_COUNT, sizeof mode_of_code);
    for (uint32_t i = 0; i < MODE_COUNT; i++)
        for (uint32_t code = modes[i].code; code < sizeof mode_of_code; code += 1u << modes[i].code_bits)
            mode_of_code[code] = (uint8_t)i;

    mode_tables tables[MODE_COUNT] = {0};
    for (uint32_t y = 0; y < h->rows; y++) {
        for (uint32_t x = 0; x < h->columns; x++, blocks += UASTC_BLOCK_SIZE) {
            block_bits b;
            memcpy(&b, blocks, sizeof b);
            uint32_t texels[16];
            if (!decode_in_mode(b, mode_of_code[b.low % sizeof mode_of_code], tables, h->is_srgb, texels))
                return KTX2_DAMAGED;
            ktx2_put_block(h, x, y, texels, pixels);
        }
    }
    return NULL;
}
