// The fill stands in for bounce light. It is the metered luminance of what hides the sky, adapted as an eye
// adapts.
#ifndef GNOMON_STAGE_LOOK_FILL_H
#define GNOMON_STAGE_LOOK_FILL_H

#include "stage/look/bounce.h"

// Returns the fill under the lights and the sky that a scene has now. The eye adapts to `day_sky`, so that
// night stays dark.
scene_fill fill_of_reading(const bounce_meter *m, const scene *s, const scene_sky *day_sky);

// Returns the fill that is the same for every model under this map, but for the model's radius.
scene_fill fill_of_studio(const scene_sky *sky, double radius);

#endif
