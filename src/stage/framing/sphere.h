// Spreads cameras evenly over a sphere around a model.
#ifndef GNOMON_STAGE_FRAMING_SPHERE_H
#define GNOMON_STAGE_FRAMING_SPHERE_H

#include "base/linear.h"

#include <stdint.h>

typedef struct view_sphere {
    dvec3 centre;
    double radius;
    bool is_halved; // Only its upper half has cameras.
} view_sphere;

// Returns the transform of a level camera that looks at the centre.
affine sphere_place_camera(const view_sphere *sphere, uint32_t index, uint32_t count);

#endif
