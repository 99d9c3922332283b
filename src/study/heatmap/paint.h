// Finishes a picture of a heatmap's scene. It paints the cells, of which the scene holds only enough to be
// framed, and then the glass, through which they show.
#ifndef GNOMON_STUDY_HEATMAP_PAINT_H
#define GNOMON_STUDY_HEATMAP_PAINT_H

#include "study/heatmap/heatmap.h"
#include "study/heatmap/raster.h"

// The picture and GNR_OUTPUT_DEPTH of the scene without its glass, as gnr_read gives them.
typedef struct canvas {
    raster raster;
    uint8_t (*srgba)[4];
    float (*depths)[4];
} canvas;

bool paint_cells(const canvas *c, const heatmap_cells *cells, failure *why);
void paint_glass(const canvas *c, const scene *s, double lift);

#endif
