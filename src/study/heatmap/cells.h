// The unlit part of a heatmap: the sensors' cells, and the lines where a plan cuts through walls.
#ifndef GNOMON_STUDY_HEATMAP_CELLS_H
#define GNOMON_STUDY_HEATMAP_CELLS_H

#include "study/heatmap/parts.h"

heatmap_cells cells_describe(const heatmap_source *source, const census *sensors, const model_parts *parts);

// Gives the pieces of about one sensor in `stride`. Those of a sensor come together.
bool cells_walk(const heatmap_cells *cells, uint32_t stride, piece_taker take, void *user, failure *why);

// They become the heatmap's first meshes, and its first material. Its `cells` must be set.
bool cells_add(const heatmap_source *source, const census *sensors, const model_parts *parts, heatmap *map,
               failure *why);

#endif
