// Gives each light nodes to start its walks from, below the roots. starts.glsl explains them.
#ifndef GNOMON_SHADOWS_BEAM_STARTS_H
#define GNOMON_SHADOWS_BEAM_STARTS_H

#include "shadows/view.h"

void gn_plan_starts(recording *r);
VkDeviceSize gn_bytes_of_starts(const recording *r);
gn_result gn_reserve_starts(recording *r);
gn_result gn_find_starts(const recording *r);

#endif
