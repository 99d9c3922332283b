// The steps that choose the camera: one of the scene's, or a new one that frames the model.
#ifndef GNOMON_STAGE_FRAMING_FRAMING_H
#define GNOMON_STAGE_FRAMING_FRAMING_H

#include "stage/staging.h"

// Returns whether the stage adds a camera, as it does if the scene has none or the options describe one.
bool staging_needs_camera(const scene *s, const stage_options *o);

// Fails if the options ask of the scene's own camera what it cannot do.
bool staging_check_camera(const staging *t);

// Sets the point that a new camera looks at and a turntable circles. Fails if the eye is at that point.
bool staging_choose_pivot(const staging *t);

// Chooses the new camera's field of view and place, if one is needed.
bool staging_choose_camera(staging *t);

// Adds that camera to the scene, in place of any that was added before. Otherwise picks the scene's own.
bool staging_add_camera(const staging *t);

#endif
