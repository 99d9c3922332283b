// Traces soft lights in the stages that penumbra.glsl explains, and filters their penumbrae.
#ifndef GNOMON_SHADOWS_PENUMBRA_PENUMBRA_H
#define GNOMON_SHADOWS_PENUMBRA_PENUMBRA_H

#include "shadows/view.h"

// Plans the jobs of the pending surfaces, for a tracer that casts probes, after those of the packets.
void gn_plan_pending(recording *r);

// Returns the size of `frame.pending`, once that is planned.
uint64_t gn_pending_words(const recording *r);

// Plans the filter's jobs, after the lights are entered.
void gn_plan_penumbrae(recording *r);

// Makes room for the tiles' votes and their pending surfaces, once that is planned.
gn_result gn_reserve_penumbrae(recording *r);

// `kernel` is the tracer's kernel for soft lights.
gn_result gn_trace_penumbrae(recording *r, gpu_kernel kernel, bool casts_probes);

#endif
