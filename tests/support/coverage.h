// How much of a ray a surface stops, by glTF's rules for alpha, with textures read at full resolution.
#ifndef GNOMON_TESTS_COVERAGE_H
#define GNOMON_TESTS_COVERAGE_H

#include "scene/scene.h"

// Where a vertex lies in the texture, after its transform.
void texture_place(const scene_mesh *mesh, const scene_texture *texture, size_t vertex, double uv[2]);

// From 0 to 1, at the point whose weights of the triangle's second and third corners are given.
double coverage_at(const scene *s, const scene_instance *instance, size_t triangle, double second,
                   double third);

#endif
