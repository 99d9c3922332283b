#include "study/ground_light.h"

#include "study/sky_directions.h"

#include <stdlib.h>

// A sensor that faces straight down faces no sky, but it does face a ring this far below the horizon, in
// radians. The ring clears a level ground that is up to 10,000 times as wide as the sensor is high.
#define RING_DIP 1e-4f
// The ring counts for as much as the sky does for a sensor that is 10 degrees from facing down. So it decides
// only where the sky cannot.
#define RING_WEIGHT 0.025
#define TOTALS 8

static const uint32_t side_end = GROUND_SIDE_DIRECTIONS, ring_end = GROUND_RING_DIRECTIONS;

bool ground_light_prepare(ground_light *g, double reflected) {
    sum_direction *sky = sky_directions_create(GROUND_SIDE_DIRECTIONS);
    if (!sky)
        return false;
    for (uint32_t i = 0; i < GROUND_SIDE_DIRECTIONS; i++) {
        const float *toward = sky[i].toward;
        g->above[i] = sky[i];
        g->below[i] = (sum_direction){{-toward[0], -toward[1], -toward[2]}, sky[i].weight};
        for (size_t axis = 0; axis < 3; axis++)
            g->weighted[axis][i] = toward[axis] * sky[i].weight;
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

// Gives what the sums above and below the horizon are where nothing is in the way. Each normal of a curved
// model needs them, so the loop keeps several totals, which compilers put in one vector.
static void sum_in_the_open(const ground_light *g, dvec3 normal, double *above, double *below) {
    float x = (float)normal.x, y = (float)normal.y, z = (float)normal.z;
    float signed_totals[TOTALS] = {0}, sizes[TOTALS] = {0};
    for (size_t first = 0; first < GROUND_SIDE_DIRECTIONS; first += TOTALS) {
        for (size_t i = 0; i < TOTALS; i++) {
            float term =
                x * g->weighted[0][first + i] + y * g->weighted[1][first + i] + z * g->weighted[2][first + i];
            signed_totals[i] += term;
            sizes[i] += fabsf(term);
        }
    }
    *above = *below = 0;
    for (size_t i = 0; i < TOTALS; i++) {
        *above += (sizes[i] + signed_totals[i]) / 2;
        *below += (sizes[i] - signed_totals[i]) / 2;
    }
    uint32_t faced = 0;
    for (const sum_direction *d = g->ring; d < g->ring + GROUND_RING_DIRECTIONS; d++)
        faced += dvec3_dot(normal, dvec3_from_floats(d->toward)) > 0;
    *above += faced * (double)g->ring->weight;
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
            sum_in_the_open(g, normal, &open_above, &open_below);
            last = normal;
        }
        double above = results[GROUND_SUM_ABOVE].totals[i] + results[GROUND_SUM_HORIZON].totals[i];
        double share =
            fmax(share_of(above, open_above), share_of(results[GROUND_SUM_BELOW].totals[i], open_below));
        irradiation[i] += (float)(g->reflected * (1 - normal.y) / 2 * share);
    }
}
