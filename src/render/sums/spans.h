// Cuts a sum's directions into spans that a device can take at once, and puts the spans' results together.
// The cuts depend only on the sum, so a point's results do not depend on the other points.
#ifndef GNOMON_RENDER_SUMS_SPANS_H
#define GNOMON_RENDER_SUMS_SPANS_H

#include "render/sums/span_sum.h"
#include "render/sums/summer.h"

#define MOST_SPAN_RUNS 1024u

// A span is some directions that follow each other in a sum: either whole runs, or a piece of one.
typedef struct span {
    const sum_direction *directions;
    uint32_t first;            // The number of the first in its sum.
    uint32_t count, run_count; // Neither is 0.
    bool weighs_by_cosine, ends_a_run;
    uint32_t runs[MOST_SPAN_DIRECTIONS]; // Each direction's, numbered from 0 without the empty ones.
} span;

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

// Fills the next span. Returns false if there is none.
bool take_span(span_cursor *cursor, span *next);

running_sum start_running_sum(const direction_sum *sum);

// The spans must come in order.
void add_span_sum(running_sum *to, const span *from, span_sum part);

// Returns where a point's terms for a span go, in `results->each`.
static inline float *terms_of(const sum_results *results, const direction_sum *sum, const span *of,
                              uint32_t point) {
    return results->each + (size_t)point * sum->run_count + of->first;
}

void store_running_sum(const running_sum *sum, const sum_results *results, uint32_t point);

#endif
