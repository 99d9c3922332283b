// Places a camera for the usual portrait of a model: to the right of its front, and above it.
#ifndef GNOMON_STAGE_FRAMING_FRUSTUM_FIT_H
#define GNOMON_STAGE_FRAMING_FRUSTUM_FIT_H

#include "stage/bounds/survey.h"

typedef struct frustum_fit {
    survey *survey;
    uint32_t animation;
    double vertical_fov, aspect;
} frustum_fit;

// Slides each side of the view in until it touches the model, or its shadow on a floor at that height; NAN is
// no floor. The shadow is always the default sun's, so that the camera holds still through a study of the
// sun.
bool fit_tightly(const frustum_fit *f, double floor, affine *world_from_camera, failure *why);

// Looks at `target` from just far enough to hold the model, and at least `distance`. With `circles`, it holds
// the model from all around the upright axis through the target.
bool fit_around(const frustum_fit *f, dvec3 target, double distance, bool circles, affine *world_from_camera,
                failure *why);

#endif
