// The directions are a spherical Fibonacci set (Gonzalez 2010), which has no row or column for a wall's edge
// to line up with. Their density is 1 + 2 y, since a street sees only the top of the sky: that halves the
// count that a deep canyon needs. They are listed along a Hilbert curve.
#include "study/sky_directions.h"

#include <stdlib.h>

#define GOLDEN_ANGLE 2.39996322972865332
#define CURVE_SIDE 1024u

typedef struct ranked_direction {
    uint64_t rank;
    sum_direction direction;
} ranked_direction;

static uint32_t hilbert_index(uint32_t x, uint32_t y) {
    uint32_t index = 0;
    for (uint32_t half = CURVE_SIDE / 2; half > 0; half /= 2) {
        bool is_right = x & half, is_top = y & half;
        index = 4 * index + (is_right ? 3u - is_top : is_top);
        if (!is_top) {
            uint32_t flip = is_right ? CURVE_SIDE - 1 : 0, old_x = x;
            x = y ^ flip;
            y = old_x ^ flip;
        }
    }
    return index;
}

// The octahedral map lays the hemisphere on a square, and keeps neighbours together.
static uint32_t place_on_curve(dvec3 toward) {
    double sum = fabs(toward.x) + toward.y + fabs(toward.z), half = (CURVE_SIDE - 1) / 2.0;
    return hilbert_index((uint32_t)lround(half + half * (toward.x + toward.z) / sum),
                         (uint32_t)lround(half + half * (toward.x - toward.z) / sum));
}

static double density_at(double y) {
    return 1 + 2 * y;
}

// This inverts the integral of the density.
static double height_of(uint32_t index, uint32_t count) {
    return (sqrt(1 + 8 * (index + 0.5) / count) - 1) / 2;
}

static int compare_ranks(const void *a, const void *b) {
    uint64_t first = ((const ranked_direction *)a)->rank, second = ((const ranked_direction *)b)->rank;
    return (first > second) - (first < second);
}

sum_direction *sky_directions_create(uint32_t count) {
    ranked_direction *ranked = malloc(count * sizeof *ranked);
    sum_direction *directions = ranked ? malloc(count * sizeof *directions) : NULL;
    if (directions) {
        double level = 0;
        for (uint32_t i = 0; i < count; i++)
            level += height_of(i, count) / density_at(height_of(i, count));
        for (uint32_t i = 0; i < count; i++) {
            double y = height_of(i, count), radius = sqrt(1 - y * y), weight = PI / level / density_at(y);
            dvec3 toward = {radius * cos(i * GOLDEN_ANGLE), y, radius * sin(i * GOLDEN_ANGLE)};
            ranked[i] =
                (ranked_direction){(uint64_t)place_on_curve(toward) << 32 | i,
                                   {{(float)toward.x, (float)toward.y, (float)toward.z}, (float)weight}};
        }
        qsort(ranked, count, sizeof *ranked, compare_ranks);
        for (uint32_t i = 0; i < count; i++)
            directions[i] = ranked[i].direction;
    }
    free(ranked);
    return directions;
}
