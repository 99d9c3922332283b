// A run of consecutive sensors with their results. A study goes through its sensors a run at a time, which
// bounds its memory.
#ifndef GNOMON_CLI_STUDY_RUN_H
#define GNOMON_CLI_STUDY_RUN_H

#include "cli/study/columns.h"

#define LONGEST_RUN (1u << 20)

typedef struct sensor_run {
    gnr_sensor_range sensors;
    // The array of each column, or null. A ratio is NAN where the other design has 0.
    float *values[COMPARISON_COUNT][QUANTITY_COUNT];
} sensor_run;

// Call run_free whether or not this succeeds.
bool run_create(sensor_run *run, const column_list *columns, uint32_t capacity, failure *why);
void run_free(sensor_run *run);

static inline const float *run_column(const sensor_run *run, const column *c) {
    return run->values[c->comparison][c->quantity];
}

// Describes the measuring of one design, which is COMPARISON_NONE or COMPARISON_AGAINST.
gnr_run_desc run_describe(const sensor_run *run, comparison design);

// Fills the columns that follow from the measured ones.
void run_derive(const sensor_run *run, uint32_t day_count);

#endif
