// Gives each sensor of a list a tile that reaches halfway to its neighbours, so that those of a regular grid
// meet, however it is turned.
#ifndef GNOMON_STUDY_HEATMAP_TILES_H
#define GNOMON_STUDY_HEATMAP_TILES_H

#include "study/heatmap/census.h"

// Gives those of the sensors that census_picks, in any order. No tile is longer than `longest`. A neighbour
// counts only if it is in the same run of the census.
bool tiles_walk(const gnr_sensors *sensors, double longest, uint32_t stride, piece_taker take, void *user,
                failure *why);

#endif
