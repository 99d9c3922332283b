// Finds the stretches of a surface that its alpha leaves clear.
#ifndef GNOMON_STAGE_BOUNDS_CLEAR_H
#define GNOMON_STAGE_BOUNDS_CLEAR_H

#include "stage/sight/surface.h"

// For each image that has been asked about, a pyramid of the greatest alpha under each cell.
typedef struct alpha_pyramids {
    const scene *scene;
    uint8_t **of_image;
} alpha_pyramids;

// False when memory runs out. Needs clear_end either way.
bool clear_begin(alpha_pyramids *pyramids, const scene *s);
void clear_end(alpha_pyramids *pyramids);

// Whether the point is too faint to see.
bool clear_at(const scene *s, const scene_instance *instance, surface_spot spot);

// Whether all between three points of one triangle surely is.
bool clear_between(alpha_pyramids *pyramids, const scene_instance *instance, const surface_spot corners[3]);

#endif
