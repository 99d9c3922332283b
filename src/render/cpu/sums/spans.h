// Cuts a sum's directions into spans, and puts the spans' results together. The cuts depend only on the sum.
#ifndef GNOMON_CPU_SUMS_SPANS_H
#define GNOMON_CPU_SUMS_SPANS_H

#include "render/cpu/kernels/records.h"
#include "render/sums/summer.h"

#include "render/cpu/kernels/sums.h"

// It starts zeroed but for its sum.
typedef struct span_cursor {
    const direction_sum *sum;
    uint32_t run, direction;
} span_cursor;

// One point's results so far.
typedef struct running_sum {
    double total, open_run;
    float least, most;
} running_sum;

static inline uint32_t direction_count_of(const direction_sum *sum) {
    return sum->run_ends[sum->run_count - 1];
}

// Fills the next span, which is not yet sorted. Returns false if there is none.
bool take_span(span_cursor *cursor, cpu_span *span);

running_sum start_running_sum(const direction_sum *sum);

// The spans must come in order.
void add_span_sum(running_sum *to, const cpu_span *span, cpu_span_sum part);

#endif
