// A camera with its picture's size, and its rays in double precision.
#ifndef GNOMON_TESTS_SIGHT_H
#define GNOMON_TESTS_SIGHT_H

#include "scene/scene.h"

#include <gnomon/gnomon.h>

typedef struct sight {
    uint32_t width, height, samples;
    scene_camera lens;
    affine world_from_camera; // rigid
} sight;

// From the camera's position. A step of 1 along `direction` goes 1 deeper.
typedef struct sight_ray {
    dvec3 origin, direction;
} sight_ray;

// Camera 0 in the scene's current pose.
sight sight_of(const scene *s, uint32_t width, uint32_t height, uint32_t samples);

dvec3 sight_eye(const sight *v);
size_t sight_sample_count(const sight *v);

// Through a place in pixels from the top left corner.
sight_ray sight_ray_at(const sight *v, double x, double y);

// Through a sample, numbered as in a visibility buffer, and then moved by a share of a pixel.
sight_ray sight_sample_ray(const sight *v, size_t sample, double dx, double dy);

// With reversed depth, and what it stores for a point that deep.
gn_camera sight_camera(const sight *v);
double sight_stored_depth(const sight *v, double depth);

#endif
