// What a scene's sky shows in each direction, for code that runs before any device does.
#ifndef GNOMON_SCENE_SKY_H
#define GNOMON_SCENE_SKY_H

#include "scene/scene.h"

// Returns the linear RGB luminance in cd/m^2 toward a unit direction, without a sun that is a light of its own.
dvec3 sky_luminance_toward(const scene_sky *sky, dvec3 direction);

#endif
