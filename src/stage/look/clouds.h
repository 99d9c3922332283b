// The clouds and the skyline that give the stage's own sky something for metal to reflect.
#ifndef GNOMON_STAGE_LOOK_CLOUDS_H
#define GNOMON_STAGE_LOOK_CLOUDS_H

#include "base/failure.h"
#include "scene/sky.h"

// Returns a map that multiplies the daytime gradient, for a sun at DEFAULT_SUN, or null and the cause.
sky_map *clouds_create(failure *why);

#endif
