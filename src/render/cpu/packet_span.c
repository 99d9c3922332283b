#include "render/cpu/packet_span.h"

#include "base/anchor.h"

void lay_out_span(const span *from, cpu_span *to) {
    to->count = from->count;
    to->run_count = from->run_count;
    to->weighs_by_cosine = from->weighs_by_cosine;
    for (uint32_t i = 0; i < from->count; i++)
        to->directions[i] = (cpu_direction){vec3_from_floats(from->directions[i].toward),
                                            from->directions[i].weight, from->runs[i]};
    cpu_sort_span(to);
}
