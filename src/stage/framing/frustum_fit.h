// Fits a view frustum around a model, seen from above and to the right of its front.
#ifndef GNOMON_STAGE_FRAMING_FRUSTUM_FIT_H
#define GNOMON_STAGE_FRAMING_FRUSTUM_FIT_H

#include "stage/bounds/survey.h"

typedef struct frustum_fit {
    survey *survey;
    uint32_t animation;
    double vertical_fov, aspect;
} frustum_fit;

// Slides each plane of the frustum in until it touches the model, or its shadow on a floor at that height. A
// `floor` of NAN means none. The shadow is always the default sun's, so that the camera holds still while the
// user moves the sun.
bool fit_tightly(const frustum_fit *f, double floor, affine *world_from_camera, failure *why);

// Looks at `target` from just far enough to hold the model, and from at least `distance`. With `circles`, the
// model stays in view from all around the vertical axis through the target.
bool fit_around(const frustum_fit *f, dvec3 target, double distance, bool circles, affine *world_from_camera,
                failure *why);

#endif
