// Traces the soft lights that the widened beam has given up, as fans of narrow beams.
#ifndef GNOMON_SHADOWS_BEAM_FAN_H
#define GNOMON_SHADOWS_BEAM_FAN_H

#include "shadows/view.h"

// Plans a job for each tile of each soft light, after the lights are entered.
void gn_plan_fans(recording *r);

// Makes room for the planned jobs' records, if there are any.
gn_result gn_reserve_fans(recording *r);

// `is_filtered` says that the filter will merge the neighbours' answers, so that they can share their rays.
gn_result gn_trace_fans(recording *r, bool is_filtered);

#endif
