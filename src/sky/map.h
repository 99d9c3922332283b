// Makes a sky_map of an image. Each function returns a map with one holder, or null and the cause.
#ifndef GNOMON_SKY_MAP_H
#define GNOMON_SKY_MAP_H

#include "scene/sky.h"
#include "sky/source.h"

// Makes a whole sky, with its pictures, its sun and its key.
sky_map *sky_map_create(const sky_source *source, uint32_t threads, failure *why);

// Makes only the levels, in the source's own units, for a pattern that multiplies a gradient.
sky_map *sky_map_create_pattern(const sky_source *source, uint32_t threads, failure *why);

#endif
