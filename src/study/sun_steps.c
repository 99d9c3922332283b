#include "study/sun_steps.h"

#include "study/sun.h"

#include <stdlib.h>

#define SECONDS_AN_HOUR 3600
// A step that divides the day but for rounding leaves no sliver of another.
#define LEAST_STEP_SHARE 1e-9

static uint64_t count_in_day(const gnr_study_desc *d, uint32_t day) {
    return (uint64_t)fmax(ceil((d->midnights[day + 1] - d->midnights[day]) / d->step - LEAST_STEP_SHARE), 0);
}

uint64_t sun_steps_count(const gnr_study_desc *d) {
    uint64_t count = 0;
    for (uint32_t day = 0; day < d->day_count; day++)
        count += count_in_day(d, day);
    return count;
}

static bool find_step(const gnr_study_desc *d, uint32_t day, uint32_t step, sum_direction *found) {
    double start = d->midnights[day] + step * d->step, length = fmin(d->step, d->midnights[day + 1] - start);
    sun_position sun = sun_find(d->place, start + length / 2);
    double toward[3];
    sun_direction(sun.azimuth, sun.elevation, d->north, toward);
    *found =
        (sum_direction){{(float)toward[0], (float)toward[1], (float)toward[2]}, (float)(length / d->step)};
    return sun.elevation > 0;
}

bool sun_steps_find(const gnr_study_desc *d, sun_steps *steps) {
    *steps = (sun_steps){.directions = calloc(sun_steps_count(d) + 1, sizeof(sum_direction)),
                         .day_ends = malloc(((size_t)d->day_count + 1) * sizeof(uint32_t)),
                         .step_hours = d->step / SECONDS_AN_HOUR};
    if (!steps->directions || !steps->day_ends)
        return false;
    for (uint32_t day = 0, kept = 0; day < d->day_count; day++) {
        uint64_t count = count_in_day(d, day);
        for (uint32_t step = 0; step < count; step++)
            kept += find_step(d, day, step, &steps->directions[kept]);
        if (count > 0)
            steps->day_ends[steps->day_count++] = kept;
    }
    return true;
}
