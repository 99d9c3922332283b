// What a device finds for one point and one span of directions. The CPU device's kernels include this too.
#ifndef GNOMON_RENDER_SUMS_SPAN_SUM_H
#define GNOMON_RENDER_SUMS_SPAN_SUM_H

#define MOST_SPAN_DIRECTIONS 8192u

typedef struct span_sum {
    double total;
    float least, most; // Of any one run.
} span_sum;

#endif
