#include "render/sums/order.h"

#include <stdlib.h>
#include <string.h>

#define AXIS_BITS 17
#define DIGIT_BITS 11
#define DIGITS (1u << DIGIT_BITS)
#define KEY_BITS (3 * AXIS_BITS + 3)

typedef struct keyed_point {
    uint64_t key;
    uint32_t index;
} keyed_point;

// Puts two zeros after each bit.
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x1f00000000ffffu;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffu;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fu;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3u;
    return (bits | bits << 2) & 0x1249249249249249u;
}

static uint64_t faced_axis(const float *normal) {
    uint32_t axis = fabsf(normal[0]) > fabsf(normal[1]) ? 0 : 1;
    axis = fabsf(normal[axis]) >= fabsf(normal[2]) ? axis : 2;
    return 2 * axis + (normal[axis] < 0);
}

static void make_keys(const sum_job *job, uint32_t first, uint32_t count, keyed_point *points) {
    dbox bounds = dbox_empty();
    for (size_t i = first; i < (size_t)first + count; i++)
        bounds = dbox_with_point(bounds, dvec3_from_doubles(job->positions + 3 * i));
    double side = dbox_diagonal(bounds), scale = side > 0 ? ((1u << AXIS_BITS) - 1) / side : 0;
    for (size_t i = first; i < (size_t)first + count; i++) {
        dvec3 cell = dvec3_scale(dvec3_sub(dvec3_from_doubles(job->positions + 3 * i), bounds.lo), scale);
        uint64_t key = faced_axis(job->normals + 3 * i) << 3 * AXIS_BITS |
                       spread_bits((uint32_t)cell.y) << 2 | spread_bits((uint32_t)cell.z) << 1 |
                       spread_bits((uint32_t)cell.x);
        *points++ = (keyed_point){key, (uint32_t)i};
    }
}

// This is one pass of a radix sort.
static void sort_by_digit(const keyed_point *from, uint32_t count, uint32_t shift, keyed_point *to) {
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (uint32_t digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

bool order_points(const sum_job *job, uint32_t first, uint32_t count, uint32_t *order) {
    keyed_point *both = calloc(2 * (size_t)count, sizeof *both);
    if (!both)
        return false;
    keyed_point *points = both, *spare = both + count;
    make_keys(job, first, count, points);
    for (uint32_t shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        sort_by_digit(points, count, shift, spare);
        keyed_point *sorted = spare;
        spare = points;
        points = sorted;
    }
    for (uint32_t i = 0; i < count; i++)
        order[i] = points[i].index;
    free(both);
    return true;
}
