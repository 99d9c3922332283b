// Samples an instance's material at a point of a triangle on the CPU, from the nearest texels.
#ifndef GNOMON_STAGE_SIGHT_MATERIAL_SAMPLE_H
#define GNOMON_STAGE_SIGHT_MATERIAL_SAMPLE_H

#include "scene/texel.h"

// Returns the interpolated vertex alpha, or 1 for a mesh with no colours.
double sample_vertex_alpha(const scene_mesh *mesh, triangle_point point);

// These return the alpha coverage under the material's alpha mode. `alpha` is the product of the texture's
// and the vertices' alphas.
double material_coverage(const scene_material *material, double alpha);
double sample_coverage(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the share of each channel that a camera sees through the point, if it is covered.
dvec3 sample_transmittance(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the share of light that the point stops, by its coverage and its transmission.
double sample_opacity(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the share of the light that the point stops which it sends back. But for glass, that is its base
// colour.
dvec3 sample_albedo(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the emission, or an unlit material's base colour, in linear RGB.
dvec3 sample_glow(const scene *s, const scene_instance *instance, triangle_point point);

// Returns whether light falling on the point hardly shows, because it is unlit, or emits and reflects little
// beside that.
bool sample_is_self_lit(const scene *s, const scene_instance *instance, triangle_point point);

// Returns whether the point is self-lit and not black.
bool sample_glows(const scene *s, const scene_instance *instance, triangle_point point);

// Returns the share of the light from behind that the point scatters to its front, in its strongest channel.
double sample_backlight(const scene *s, const scene_instance *instance, triangle_point point);

// Returns whether that is enough for a lamp to make it glow.
bool sample_is_diffuser(const scene *s, const scene_instance *instance, triangle_point point);

bool material_may_glow(const scene_material *material);

#endif
