// Runs the world's tracer over the packets that a frame has listed.
#ifndef GNOMON_SHADOWS_TRACERS_TRACERS_H
#define GNOMON_SHADOWS_TRACERS_TRACERS_H

#include "shadows/view.h"

// Sets the size of a packet and the rays of a penumbra, before the lights are entered.
gn_result gn_choose_tracing(recording *r, uint32_t penumbra_rays);

// Sizes the lists of jobs, after the lights are entered.
void gn_plan_tracing(recording *r);

gn_result gn_trace(recording *r);

#endif
