// Each of these takes a view's gn_record_* call through its kernels with no command buffer, which lists them
// for compiling. They reserve and upload nothing. Each is defined beside the call that it mirrors.
#ifndef GNOMON_SHADOWS_REHEARSALS_H
#define GNOMON_SHADOWS_REHEARSALS_H

#include "shadows/surfaces/input.h"

// The recording must hold what gn_enter_lights would have found.
gn_result gn_rehearse_mask(recording *r, const surface_input *input);

// The recording must have rehearsed its mask.
gn_result gn_rehearse_sum(recording *r, bool is_far_side);

gn_result gn_rehearse_sensors(const recording *r);
gn_result gn_rehearse_visibility(recording *r);
gn_result gn_rehearse_images(gn_view *view, bool has_sky);

#endif
