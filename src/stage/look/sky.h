// The stage's sky, by day and after sunset.
#ifndef GNOMON_STAGE_LOOK_SKY_H
#define GNOMON_STAGE_LOOK_SKY_H

#include "scene/scene.h"

// Returns the daytime sky for a picture in which a luminance of `white` shows as white.
scene_sky sky_by_day(double white, dvec3 to_sun);

// Returns a gradient that is the same everywhere, for a map to multiply.
scene_sky sky_even(double luminance);

// Doubles the light that a daytime sky gives to level ground.
void sky_add_haze(scene_sky *sky);

void sky_set_glow(scene_sky *sky, dvec3 direction);

// Darkens a daytime sky for a sun at this elevation, in degrees. From 0 up the sky stays as it is.
void sky_darken(scene_sky *sky, double elevation);

#endif
