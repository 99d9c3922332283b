#include "render/sums/spans.h"

#include "base/integers.h"

bool take_span(span_cursor *cursor, span *next) {
    const direction_sum *sum = cursor->sum;
    bool is_piece = false;
    next->directions = sum->directions + cursor->direction;
    next->first = cursor->direction;
    next->count = next->run_count = 0;
    next->weighs_by_cosine = sum->weighs_by_cosine;
    while (cursor->run < sum->run_count && next->run_count < MOST_SPAN_RUNS && !is_piece) {
        uint32_t start = cursor->run > 0 ? sum->run_ends[cursor->run - 1] : 0,
                 end = sum->run_ends[cursor->run];
        uint32_t count = min_u32(end - cursor->direction, MOST_SPAN_DIRECTIONS - next->count);
        is_piece = count < end - start;
        if (is_piece && next->count > 0)
            break;
        for (uint32_t i = 0; i < count; i++)
            next->runs[next->count++] = next->run_count;
        cursor->direction += count;
        next->run_count += count > 0;
        next->ends_a_run = cursor->direction == end;
        cursor->run += next->ends_a_run;
    }
    return next->count > 0;
}

running_sum start_running_sum(const direction_sum *sum) {
    bool has_empty_run = sum->run_ends[0] == 0;
    for (uint32_t run = 1; run < sum->run_count; run++)
        has_empty_run |= sum->run_ends[run] == sum->run_ends[run - 1];
    return (running_sum){.least = has_empty_run ? 0 : INFINITY};
}

void add_span_sum(running_sum *to, const span *from, span_sum part) {
    to->total += part.total;
    to->open_run += part.total;
    if (!from->ends_a_run)
        return;
    if (from->run_count == 1)
        part.least = part.most = (float)to->open_run;
    to->least = fminf(to->least, part.least);
    to->most = fmaxf(to->most, part.most);
    to->open_run = 0;
}

void store_running_sum(const running_sum *sum, const sum_results *results, uint32_t point) {
    if (results->totals)
        results->totals[point] = (float)sum->total;
    if (results->least)
        results->least[point] = sum->least;
    if (results->most)
        results->most[point] = sum->most;
}
