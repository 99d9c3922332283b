// Finds the stretches of a surface that its alpha leaves clear.
#ifndef GNOMON_STAGE_BOUNDS_TRANSPARENCY_H
#define GNOMON_STAGE_BOUNDS_TRANSPARENCY_H

#include "stage/sight/material_sample.h"

// For each image that has been asked about, a pyramid of the greatest alpha under each cell.
typedef struct alpha_pyramids {
    const scene *scene;
    uint8_t **of_image;
} alpha_pyramids;

// False when memory runs out. Needs alpha_pyramids_end either way.
bool alpha_pyramids_begin(alpha_pyramids *pyramids, const scene *s);
void alpha_pyramids_end(alpha_pyramids *pyramids);

// Whether the point is too faint to see.
bool is_point_transparent(const scene *s, const scene_instance *instance, triangle_point point);

// Whether all between three points of one triangle surely is.
bool is_region_transparent(alpha_pyramids *pyramids, const scene_instance *instance,
                           const triangle_point corners[3]);

#endif
