// A reference for glTF's alpha modes: how much light a surface blocks, with textures read at full resolution.
#ifndef GNOMON_TESTS_COVERAGE_H
#define GNOMON_TESTS_COVERAGE_H

#include "scene/scene.h"

// Gives a vertex's UV after the texture's transform.
void texture_place(const scene_mesh *mesh, const scene_texture *texture, size_t vertex, double uv[2]);

// Returns the opacity, from 0 to 1, at the point with barycentric coordinates `second` and `third`.
double coverage_at(const scene *s, const scene_instance *instance, size_t triangle, double second,
                   double third);

#endif
