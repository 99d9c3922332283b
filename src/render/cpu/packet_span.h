// Lays a span of directions out for the CPU device's packets.
#ifndef GNOMON_CPU_PACKET_SPAN_H
#define GNOMON_CPU_PACKET_SPAN_H

#include "render/cpu/kernels/records.h"
#include "render/sums/spans.h"

#include "render/cpu/kernels/sums.h"

void lay_out_span(const span *from, cpu_span *to);

#endif
