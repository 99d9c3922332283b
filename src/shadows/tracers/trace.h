// Runs the world's tracer over the packets that a frame has listed.
#ifndef GNOMON_SHADOWS_TRACERS_TRACE_H
#define GNOMON_SHADOWS_TRACERS_TRACE_H

#include "shadows/view.h"

// Sets the size of a packet, which must be known before the lights are entered.
void gn_choose_packets(recording *r);

// Plans the packets' jobs, after the lights are entered.
void gn_plan_tracing(recording *r);

gn_result gn_trace(recording *r);

#endif
