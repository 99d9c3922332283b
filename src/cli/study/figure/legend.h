// The panel at a figure's right: its title, the colour scale, north, and a plan's scale bar.
#ifndef GNOMON_CLI_STUDY_FIGURE_LEGEND_H
#define GNOMON_CLI_STUDY_FIGURE_LEGEND_H

#include "cli/study/figure.h"
#include "cli/study/figure/page.h"

typedef struct legend {
    const figure_desc *figure;
    const gnr_heatmap_desc *heatmap;
    bool has_lower, has_higher, has_gaps; // Some values are beyond the range, or are missing.
    const gnr_camera *camera;
    double pixel_size; // In the scene's units. It is 0 unless the picture is a plan.
} legend;

// The panel's width in a figure of this size.
uint32_t legend_width(uint32_t width, uint32_t height);

// Draws on the background that the page has, and only within that width.
void legend_draw(page *to, const legend *l);

#endif
