// The state that the steps of scene_stage share. Each step that can fail returns false and fills in `why`.
#ifndef GNOMON_STAGE_STAGING_H
#define GNOMON_STAGE_STAGING_H

#include "stage/stage.h"

typedef struct staging {
    scene *scene;
    const stage_options *options;
    stage_view *view;
    failure *why;

    // These two serve the steps that measure the model, and are freed before the exposure is metered.
    survey survey;
    probe *probe;

    backdrop_guess backdrop;
    uint32_t stray; // An instance with strays that the bounds leave out, or SCENE_NONE.
    dvec3 centre;   // The centre and radius of the sphere around the model's bounds.
    double radius;

    bool has_ground;

    // A new camera is chosen from the survey, and joins the scene once the survey is no longer needed.
    scene_camera camera;
    affine world_from_camera;
} staging;

static inline bool staging_out_of_memory(const staging *t) {
    return FAIL(t->why, "out of memory");
}

#endif
