// Inks a picture's silhouettes and creases, which it finds in the depths. Unlit colours have no other form.
#ifndef GNOMON_CLI_STUDY_FIGURE_OUTLINES_H
#define GNOMON_CLI_STUDY_FIGURE_OUTLINES_H

#include "cli/study/figure/page.h"

#include <gnomon/render.h>

// GNR_OUTPUT_DEPTH as floats, with `detail` x `detail` samples for each pixel of the picture.
typedef struct depth_image {
    const float *rgba;
    uint32_t width, height, detail;
    bool is_orthographic;
    double pitch; // The distance between samples, at a depth of 1 in perspective.
} depth_image;

// Draws over the left part of the page. A line is about `line_width` pixels wide. Returns false when memory
// runs out.
bool outlines_draw(page *p, const depth_image *depths, double line_width);

#endif
