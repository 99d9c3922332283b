// Each of these measures some rows of the report, on a new context.
#ifndef GNOMON_BENCH_ROWS_H
#define GNOMON_BENCH_ROWS_H

#include "rig.h"

void measure_static(rig *r);
void measure_churn(rig *r);
void measure_moving(rig *r);
void measure_walk(rig *r);

#endif
