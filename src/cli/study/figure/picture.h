// Draws a heatmap beside its legend, into an image file.
#ifndef GNOMON_CLI_STUDY_FIGURE_PICTURE_H
#define GNOMON_CLI_STUDY_FIGURE_PICTURE_H

#include "cli/study/figure/legend.h"

// `usual_view` is the bearing of the orthographic camera that is taken if the settings ask for no other. The
// legend's camera and scale are filled in here.
bool picture_write(legend l, const double usual_view[2], gnr_device *device, failure *why);

#endif
