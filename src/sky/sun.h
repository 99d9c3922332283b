// Finds the sun in a sky map, and takes it out.
#ifndef GNOMON_SKY_SUN_H
#define GNOMON_SKY_SUN_H

#include "scene/sky.h"
#include "sky/grid.h"

// The grid must have a mean brightness of 1. The sun's illuminance is exactly the light that the grid loses.
// `picture` is the same map at its full size, on which the sun's size is measured, and `picture_scale` brings
// it to the grid's units. A map with no sun stays as it is.
sky_sun split_sun(sky_grid grid, const sky_picture *picture, double picture_scale);

#endif
