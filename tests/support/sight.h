// A camera with a resolution, which generates primary rays in double precision.
#ifndef GNOMON_TESTS_SIGHT_H
#define GNOMON_TESTS_SIGHT_H

#include "scene/scene.h"

#include <gnomon/gnomon.h>

typedef struct sight {
    uint32_t width, height, samples;
    scene_camera lens;
    affine world_from_camera; // It has no scale.
} sight;

// `origin` is relative to the camera. `direction` is scaled so that t is the depth along the camera's axis.
typedef struct sight_ray {
    dvec3 origin, direction;
} sight_ray;

// Returns camera 0 in the scene's current pose.
sight sight_of(const scene *s, uint32_t width, uint32_t height, uint32_t samples);

dvec3 sight_eye(const sight *v);
size_t sight_sample_count(const sight *v);

// Returns the ray through (x, y), in pixels from the top left corner.
sight_ray sight_ray_at(const sight *v, double x, double y);

// Returns the ray through a sample, numbered as in a visibility buffer, and offset by (dx, dy) pixels.
sight_ray sight_sample_ray(const sight *v, size_t sample, double dx, double dy);

// These return the camera with reversed Z, and the value in its depth buffer for a given linear depth.
gn_camera sight_camera(const sight *v);
double sight_stored_depth(const sight *v, double depth);

#endif
