// The directions of the sun hours measure: the sun at the middle of each step in which it is up.
#ifndef GNOMON_STUDY_SUN_STEPS_H
#define GNOMON_STUDY_SUN_STEPS_H

#include "render/sums/summer.h"

#include <gnomon/study.h>

// Each weight is the share of a whole step, so that most are 1 and sum exactly. A day of no length, which a
// zone has skipped, is left out.
typedef struct sun_steps {
    sum_direction *directions;
    uint32_t *day_ends; // The index after each day's directions.
    uint32_t day_count;
    double step_hours;
} sun_steps;

// Counts the steps of the period, by day and by night. The step and the midnights must be in range.
uint64_t sun_steps_count(const gnr_study_desc *desc);

// The caller frees both arrays, even if it fails for lack of memory.
bool sun_steps_find(const gnr_study_desc *desc, sun_steps *steps);

#endif
