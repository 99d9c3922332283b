// Estimates how much of the ground's reflection reaches a sensor. No ray can ask the ground itself, since a
// model's own ground blocks the rays that reach it. docs/studies.md gives the rule.
#ifndef GNOMON_STUDY_GROUND_LIGHT_H
#define GNOMON_STUDY_GROUND_LIGHT_H

#include "render/sums/summer.h"

#define GROUND_SIDE_DIRECTIONS 512
#define GROUND_RING_DIRECTIONS 64

// The sums that tell how open a sensor's surroundings are.
typedef enum ground_sum {
    GROUND_SUM_ABOVE,
    GROUND_SUM_BELOW,
    GROUND_SUM_HORIZON,
    GROUND_SUM_COUNT,
} ground_sum;

// It points into itself, so it must not be moved.
typedef struct ground_light {
    sum_direction above[GROUND_SIDE_DIRECTIONS], below[GROUND_SIDE_DIRECTIONS], ring[GROUND_RING_DIRECTIONS];
    float weighted[3][GROUND_SIDE_DIRECTIONS]; // Each axis of `above`, times its weight.
    direction_sum sums[GROUND_SUM_COUNT];
    double reflected; // What a sensor gets that sees only open ground.
} ground_light;

// Returns false when memory runs out.
bool ground_light_prepare(ground_light *ground, double reflected);

// Adds the reflection to the irradiation of `count` sensors, given their results for each of the sums.
void ground_light_add(const ground_light *ground, uint32_t count, const float *normals,
                      const sum_results results[GROUND_SUM_COUNT], float *irradiation);

#endif
