// Gives each light that may reach the view an entry: its record, its room in the mask, and its froxels.
#ifndef GNOMON_SHADOWS_LIGHTS_LIGHT_LISTS_H
#define GNOMON_SHADOWS_LIGHTS_LIGHT_LISTS_H

#include "shadows/view.h"

// Records the upload, and fills in the frame's lights, sets, lists and answers. The packets' size must be
// set.
gn_result gn_enter_lights(recording *r);

#endif
