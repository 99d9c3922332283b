// Fits a view frustum around a model.
#ifndef GNOMON_STAGE_FRAMING_FRUSTUM_FIT_H
#define GNOMON_STAGE_FRAMING_FRUSTUM_FIT_H

#include "stage/bounds/survey.h"

typedef struct frustum_fit {
    survey *survey;
    uint32_t animation;
    affine axes;         // Those of the camera, at the origin.
    double vertical_fov; // It is 0 for an orthographic view.
    double aspect;
    double fill; // The share of the picture's width and height that the model may take.
} frustum_fit;

// Slides each plane of the frustum in until it touches the model, or its shadow on a floor at that height. A
// `floor` of NAN means none. The shadow is always the default sun's, so that the camera holds still while the
// user moves the sun.
bool fit_tightly(const frustum_fit *f, double floor, dvec3 *eye, failure *why);

// Comes as close as fit_tightly does with no floor, and leaves equal room on opposite sides of the picture.
bool fit_centred(const frustum_fit *f, dvec3 *eye, failure *why);

// Finds how far a camera that looks at `target` must stand to hold the model, or else the half height that an
// orthographic one needs. With `circles`, the model stays in view from all around the vertical axis through
// the target.
bool fit_around(const frustum_fit *f, dvec3 target, bool circles, double *size, failure *why);

// Does the same for views of `target` from every direction, by the sphere around it that holds the model.
bool fit_sphere(const frustum_fit *f, dvec3 target, double *size, failure *why);

// Slides `target` across an orthographic view to the middle of the model's outline, and finds the half
// height.
bool fit_outline(const frustum_fit *f, dvec3 *target, double *half_height, failure *why);

#endif
