// The step that finds the model's bounding box.
#ifndef GNOMON_STAGE_BOUNDS_MODEL_BOUNDS_H
#define GNOMON_STAGE_BOUNDS_MODEL_BOUNDS_H

#include "stage/staging.h"

// Measures what can be seen of the model through the whole of its animation. If nothing can, it fails with
// the reason.
bool staging_measure_model(staging *t);

// Sets the centre and the radius from the view's bounds.
void staging_take_bounds(staging *t);

#endif
