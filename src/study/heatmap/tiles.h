// Gives each sensor of a list a tile that reaches halfway to its neighbours, so that those of a regular grid
// meet, however it is turned.
#ifndef GNOMON_STUDY_HEATMAP_TILES_H
#define GNOMON_STUDY_HEATMAP_TILES_H

#include "study/heatmap/heatmap.h"

// No tile is longer than `longest`. The pieces come in any order. Returns false when memory runs out, or if
// `take` does.
bool tiles_walk(const heatmap_source *source, double longest, piece_taker take, void *user);

#endif
