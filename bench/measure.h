// Clocks and medians.
#ifndef GNOMON_BENCH_MEASURE_H
#define GNOMON_BENCH_MEASURE_H

#include <stdlib.h>
#include <time.h>

static inline double clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static inline int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// Sorts one or more values.
static inline double median_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

#endif
