// Fits a frame's depths to the 16 bits of a PNG, or says which scale would.
#ifndef GNOMON_CLI_FILES_DEPTH_RANGE_H
#define GNOMON_CLI_FILES_DEPTH_RANGE_H

#include "cli/flags/options.h"

// A backdrop that is out of range becomes 0, as it does for a depth camera. It fails if the model may be out
// of range, or if a scale that the user did not choose is too coarse to show its shape.
bool depth_range_fit(float *depths, const options *o, const gnr_stage_info *staging, const gnr_camera *camera,
                     failure *why);

#endif
