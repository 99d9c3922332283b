// Samples an instance's material at a point of a triangle on the CPU, from the nearest texels.
#ifndef GNOMON_STAGE_SIGHT_MATERIAL_SAMPLE_H
#define GNOMON_STAGE_SIGHT_MATERIAL_SAMPLE_H

#include "scene/scene.h"

// `u` and `v` are the barycentric weights of the triangle's second and third corners.
typedef struct triangle_point {
    uint32_t triangle;
    double u, v;
} triangle_point;

// Finds the coordinates at which a texture is read at the point, before wrapping.
void sample_uv(const scene_mesh *mesh, const scene_texture *texture, triangle_point point, double uv[2]);

// Applies a wrap mode to the index of a texel in a row of `count`.
uint32_t wrap_texel(double index, uint32_t count, scene_wrap wrap);

// Returns the interpolated vertex alpha, or 1 for a mesh with no colours.
double sample_vertex_alpha(const scene_mesh *mesh, triangle_point point);

// These return the alpha coverage under the material's alpha mode. `alpha` is the product of the texture's
// and the vertices' alphas.
double material_coverage(const scene_material *material, double alpha);
double sample_coverage(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the share of light that the point stops, by its coverage and its transmission.
double sample_opacity(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the base colour, in linear RGB.
dvec3 sample_albedo(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the emission, or an unlit material's base colour, in linear RGB.
dvec3 sample_glow(const scene *s, const scene_instance *instance, triangle_point point);

// Returns whether light falling on the point hardly shows, because it is unlit, or emits and reflects little
// beside that.
bool sample_is_self_lit(const scene *s, const scene_instance *instance, triangle_point point);

// Returns whether the point is self-lit and not black.
bool sample_glows(const scene *s, const scene_instance *instance, triangle_point point);

bool material_may_glow(const scene_material *material);

#endif
