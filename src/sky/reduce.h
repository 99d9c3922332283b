// Brings a source to another size. Each texel is the mean of what it covers of the sphere, so the light is
// kept. Texels that are negative or not finite are mended first.
#ifndef GNOMON_SKY_REDUCE_H
#define GNOMON_SKY_REDUCE_H

#include "scene/sky.h"
#include "sky/grid.h"
#include "sky/source.h"

// Each fills texels that are allocated already, at the size that they have.
bool reduce_to_grid(const sky_source *source, sky_grid grid, uint32_t threads, failure *why);
bool reduce_to_picture(const sky_source *source, sky_picture picture, uint32_t threads, failure *why);

// It borrows the picture.
sky_source sky_source_of_picture(const sky_picture *picture);

#endif
