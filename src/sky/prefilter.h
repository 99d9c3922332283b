// Filters a sky map by GGX lobes, for the split-sum approximation (Karis 2013).
#ifndef GNOMON_SKY_PREFILTER_H
#define GNOMON_SKY_PREFILTER_H

#include "sky/grid.h"

// Counts the texels of all the levels of a map whose first level has this width.
uint32_t prefilter_texel_count(uint32_t width);

// Fills the levels that follow the first, as sky_map_record lays them out. They must start as zeroes.
void prefilter(sky_grid first, uint32_t threads);

#endif
