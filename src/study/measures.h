// Turns each measure of docs/studies.md into sums over directions, and the sums' totals into its results.
#ifndef GNOMON_STUDY_MEASURES_H
#define GNOMON_STUDY_MEASURES_H

#include "render/sums/summer.h"

#include <gnomon/study.h>

typedef struct measures measures;

// The descriptor has been checked, but for its dates, and has a place if it needs one.
measures *measures_create(const gnr_study_desc *desc, failure *why);
void measures_destroy(measures *m);

uint32_t measures_count_directions(const measures *m);

// The run has been checked, and asks only for these measures. `shift` takes its positions to the summer's.
bool measures_run(const measures *m, summer *s, dvec3 shift, const gnr_run_desc *run, failure *why);

#endif
