// What an instance's material is like at a point of a triangle, from the nearest texels.
#ifndef GNOMON_STAGE_SIGHT_MATERIAL_SAMPLE_H
#define GNOMON_STAGE_SIGHT_MATERIAL_SAMPLE_H

#include "scene/scene.h"

// `u` and `v` are the weights of the triangle's second and third corners.
typedef struct triangle_point {
    uint32_t triangle;
    double u, v;
} triangle_point;

// The coordinates at which a texture is read there, before wrapping.
void sample_uv(const scene_mesh *mesh, const scene_texture *texture, triangle_point point, double uv[2]);

// Brings a texel's or a cell's number into a row of `count`.
uint32_t wrap_texel(double index, uint32_t count, scene_wrap wrap);

// The vertices' alpha, or 1 for a mesh with no colours.
double sample_vertex_alpha(const scene_mesh *mesh, triangle_point point);

// The share of the point that the material covers, given the product of its texture's and vertices' alphas.
double material_coverage(const scene_material *material, double alpha);
double sample_coverage(const scene *s, const scene_instance *instance, triangle_point point);

// The share of light that the point stops.
double sample_opacity(const scene *s, const scene_instance *instance, triangle_point point);

// Whether light falling on the point hardly shows: it is unlit, or its material emits and it reflects little
// beside that.
bool sample_is_self_lit(const scene *s, const scene_instance *instance, triangle_point point);

// The same, where it is not black.
bool sample_glows(const scene *s, const scene_instance *instance, triangle_point point);

bool material_may_glow(const scene_material *material);

#endif
