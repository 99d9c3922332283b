#include "render/cpu/sums/spans.h"

#include "base/anchor.h"
#include "base/integers.h"

bool take_span(span_cursor *cursor, cpu_span *span) {
    const direction_sum *sum = cursor->sum;
    bool is_piece = false;
    span->count = span->run_count = 0;
    span->weighs_by_cosine = sum->weighs_by_cosine;
    while (cursor->run < sum->run_count && !is_piece) {
        uint32_t start = cursor->run > 0 ? sum->run_ends[cursor->run - 1] : 0,
                 end = sum->run_ends[cursor->run];
        uint32_t count = min_u32(end - cursor->direction, MOST_SPAN_DIRECTIONS - span->count);
        is_piece = count < end - start;
        if (is_piece && span->count > 0)
            break;
        for (uint32_t i = 0; i < count; i++) {
            const sum_direction *d = &sum->directions[cursor->direction++];
            span->directions[span->count++] =
                (cpu_direction){vec3_from_floats(d->toward), d->weight, span->run_count};
        }
        span->run_count += count > 0;
        span->ends_a_run = cursor->direction == end;
        cursor->run += span->ends_a_run;
    }
    return span->count > 0;
}

running_sum start_running_sum(const direction_sum *sum) {
    bool has_empty_run = sum->run_ends[0] == 0;
    for (uint32_t run = 1; run < sum->run_count; run++)
        has_empty_run |= sum->run_ends[run] == sum->run_ends[run - 1];
    return (running_sum){.least = has_empty_run ? 0 : INFINITY};
}

void add_span_sum(running_sum *to, const cpu_span *span, cpu_span_sum part) {
    to->total += part.total;
    to->open_run += part.total;
    if (!span->ends_a_run)
        return;
    if (span->run_count == 1)
        part.least = part.most = (float)to->open_run;
    to->least = fminf(to->least, part.least);
    to->most = fmaxf(to->most, part.most);
    to->open_run = 0;
}
