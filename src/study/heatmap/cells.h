// The unlit part of a heatmap: the sensors' cells, and the lines where a plan cuts through walls.
#ifndef GNOMON_STUDY_HEATMAP_CELLS_H
#define GNOMON_STUDY_HEATMAP_CELLS_H

#include "study/heatmap/parts.h"

// `bounds` holds the sensors. Returns how far their cells are lifted, to clear a surface that lies in their
// plane.
double cells_lift(const heatmap_source *source, dbox bounds, const model_parts *parts);

// They become the heatmap's first meshes, and its first material.
bool cells_add(const heatmap_source *source, dbox bounds, const model_parts *parts, heatmap *map,
               failure *why);

#endif
