// Sums up a study's results, for each surface and over all of them.
#ifndef GNOMON_CLI_STUDY_SUMMARY_H
#define GNOMON_CLI_STUDY_SUMMARY_H

#include "cli/study/run.h"

// Of the sensors that have a value in one column. Each weighs its area, or 1 if it has none.
typedef struct tally {
    double weight, weighted_sum;
    double weight_above; // At or above the column's threshold.
    float least, most;
} tally;

typedef struct surface_summary {
    uint32_t sensor_count;
    double area;
    tally *tallies; // One for each column. It is null until the surface has a sensor.
} surface_summary;

typedef struct summary {
    const column_list *columns;
    uint32_t surface_count;
    surface_summary *surfaces;
    surface_summary overall; // It is filled by summary_finish.
} summary;

// Call summary_free whether or not this succeeds.
bool summary_create(summary *s, const column_list *columns, uint32_t surface_count, failure *why);
void summary_free(summary *s);

bool summary_add(summary *s, const sensor_run *run, failure *why);
void summary_finish(summary *s);

#endif
