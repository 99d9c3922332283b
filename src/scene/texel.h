// Reads a mesh's attributes and its material's nearest texels at a point of a triangle, on the CPU.
#ifndef GNOMON_SCENE_TEXEL_H
#define GNOMON_SCENE_TEXEL_H

#include "scene/scene.h"

// `u` and `v` are the barycentric weights of the triangle's second and third corners.
typedef struct triangle_point {
    uint32_t triangle;
    double u, v;
} triangle_point;

// `values` has one for each vertex, `stride` floats apart.
double sample_attribute(const scene_mesh *mesh, const float *values, size_t stride, triangle_point point);

// Finds the coordinates at which a texture is read at the point, before wrapping.
void sample_uv(const scene_mesh *mesh, const scene_texture *texture, triangle_point point, double uv[2]);

// Applies a wrap mode to the index of a texel in a row of `count`.
uint32_t wrap_texel(double index, uint32_t count, scene_wrap wrap);

// Returns four bytes. An empty slot reads as white.
const uint8_t *texel_at(const scene *s, const scene_instance *instance, scene_slot slot,
                        triangle_point point);

#endif
