#include "study/ground_light.h"

#include "study/sky_directions.h"

#include <stdlib.h>

// A sensor that faces straight down faces no sky, but it does face a ring this far below the horizon, in
// radians. The ring clears a level ground that is up to 10,000 times as wide as the sensor is high.
#define RING_DIP 1e-4f
// The ring counts for as much as the sky does for a sensor that is 10 degrees from facing down. So it decides
// only where the sky cannot.
#define RING_WEIGHT 0.025

static const uint32_t side_end = GROUND_SIDE_DIRECTIONS, ring_end = GROUND_RING_DIRECTIONS;

bool ground_light_prepare(ground_light *g, double reflected) {
    sum_direction *sky = sky_directions_create(GROUND_SIDE_DIRECTIONS);
    if (!sky)
        return false;
    for (uint32_t i = 0; i < GROUND_SIDE_DIRECTIONS; i++) {
        const float *toward = sky[i].toward;
        g->above[i] = sky[i];
        g->below[i] = (sum_direction){{-toward[0], -toward[1], -toward[2]}, sky[i].weight};
    }
    free(sky);
    for (uint32_t i = 0; i < GROUND_RING_DIRECTIONS; i++) {
        double angle = 2 * PI * (i + 0.5) / GROUND_RING_DIRECTIONS;
        g->ring[i] = (sum_direction){{(float)cos(angle), -RING_DIP, (float)sin(angle)},
                                     (float)(RING_WEIGHT / GROUND_RING_DIRECTIONS)};
    }
    g->sums[GROUND_SUM_ABOVE] = (direction_sum){g->above, &side_end, 1, .weighs_by_cosine = true};
    g->sums[GROUND_SUM_BELOW] = (direction_sum){g->below, &side_end, 1, .weighs_by_cosine = true};
    g->sums[GROUND_SUM_HORIZON] = (direction_sum){g->ring, &ring_end, 1, .weighs_by_cosine = false};
    g->reflected = reflected;
    return true;
}

// Returns what a sum gives where nothing is in the way.
static double sum_in_the_open(const direction_sum *sum, dvec3 normal) {
    double total = 0;
    for (uint32_t i = 0; i < sum->run_ends[0]; i++) {
        double cosine = dvec3_dot(normal, dvec3_from_floats(sum->directions[i].toward));
        total += sum->directions[i].weight * (cosine <= 0 ? 0 : sum->weighs_by_cosine ? cosine : 1);
    }
    return total;
}

static double share_of(double found, double open) {
    return open > 0 ? fmin(found / open, 1) : 0;
}

void ground_light_add(const ground_light *g, uint32_t count, const float *normals,
                      const sum_results results[GROUND_SUM_COUNT], float *irradiation) {
    dvec3 last = {0, 0, 0};
    double open_above = 0, open_below = 0;
    for (size_t i = 0; i < count; i++) {
        dvec3 normal = dvec3_normalize(dvec3_from_floats(normals + 3 * i));
        if (normal.x != last.x || normal.y != last.y || normal.z != last.z) {
            open_above = sum_in_the_open(&g->sums[GROUND_SUM_ABOVE], normal) +
                         sum_in_the_open(&g->sums[GROUND_SUM_HORIZON], normal);
            open_below = sum_in_the_open(&g->sums[GROUND_SUM_BELOW], normal);
            last = normal;
        }
        double above = results[GROUND_SUM_ABOVE].totals[i] + results[GROUND_SUM_HORIZON].totals[i];
        double share =
            fmax(share_of(above, open_above), share_of(results[GROUND_SUM_BELOW].totals[i], open_below));
        irradiation[i] += (float)(g->reflected * (1 - normal.y) / 2 * share);
    }
}
