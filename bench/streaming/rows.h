// Each of these measures some rows of the report, on a new context.
#ifndef GNOMON_BENCH_ROWS_H
#define GNOMON_BENCH_ROWS_H

#include "rig.h"

void measure_static(rig *r);
void measure_churn(rig *r);
void measure_moving(rig *r);
void measure_walk(rig *r);
void measure_mesh(rig *r);
void measure_shared(rig *r);
void measure_figures(rig *r);
void measure_compiles(rig *r);
void measure_flight(rig *r);
void measure_streamed(rig *r);

#endif
