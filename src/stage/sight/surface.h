// What an instance's material is like at a point of a triangle, from the nearest texels.
#ifndef GNOMON_STAGE_SIGHT_SURFACE_H
#define GNOMON_STAGE_SIGHT_SURFACE_H

#include "scene/scene.h"

// `u` and `v` are the weights of the triangle's second and third corners.
typedef struct surface_spot {
    uint32_t triangle;
    double u, v;
} surface_spot;

// The coordinates at which a texture is read there, before wrapping.
void surface_uv(const scene_mesh *mesh, const scene_texture *texture, surface_spot spot, double uv[2]);

// Brings a texel's or a cell's number into a row of `count`.
uint32_t surface_wrap(double index, uint32_t count, scene_wrap wrap);

// The vertices' alpha, or 1 for a mesh with no colours.
double surface_vertex_alpha(const scene_mesh *mesh, surface_spot spot);

// The share of the point that the material covers, given the product of its texture's and vertices' alphas.
double surface_cover_of(const scene_material *material, double alpha);
double surface_cover(const scene *s, const scene_instance *instance, surface_spot spot);

// The share of light that the point stops.
double surface_opacity(const scene *s, const scene_instance *instance, surface_spot spot);

// Whether light falling on the point hardly shows: it is unlit, or its material emits and it reflects little
// beside that.
bool surface_is_self_lit(const scene *s, const scene_instance *instance, surface_spot spot);

// The same, where it is not black.
bool surface_glows(const scene *s, const scene_instance *instance, surface_spot spot);

bool surface_may_glow(const scene_material *material);

#endif
