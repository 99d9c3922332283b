// KHR_materials_anisotropy: the base's GGX lobe is rougher along one direction (Heitz 2014, "Understanding the
// Masking-Shadowing Function in Microfacet-Based BRDFs").
#ifndef GNOMON_SHADING_LOBES_ANISOTROPY_GLSL
#define GNOMON_SHADING_LOBES_ANISOTROPY_GLSL

#include "shading/brdf.glsl"
#include "shading/lobes/lobe_material.glsl"

struct anisotropic_lobe {
    vec3 along, across; // They are perpendicular to the mapped normal.
    vec2 alphas;        // GGX's, in those two directions.
    float strength;     // It is 0 if the lobe is round, and then the rest has no meaning.
};

anisotropic_lobe anisotropy_at(lobe_material m, brdf_point p) {
    vec3 across = unit(cross(p.normal, m.anisotropy_direction));
    float alpha = sqrt(p.alpha2), strength = across == vec3(0) ? 0.0 : m.anisotropy;
    return anisotropic_lobe(cross(across, p.normal), across, vec2(mix(alpha, 1.0, strength * strength), alpha), strength);
}

vec2 in_tangent_plane(anisotropic_lobe lobe, vec3 v) {
    return vec2(dot(lobe.along, v), dot(lobe.across, v));
}

// This is ggx_lobe with two alphas.
float anisotropic_ggx_lobe(anisotropic_lobe lobe, brdf_point p, vec3 to_light, float n_dot_l, vec3 halfway) {
    vec3 stretched = vec3(in_tangent_plane(lobe, halfway) / lobe.alphas, dot(p.normal, halfway));
    float spread = max(dot(stretched, stretched), 1.0);
    float masking = n_dot_l * length(vec3(in_tangent_plane(lobe, p.to_eye) * lobe.alphas, p.n_dot_v)) +
                    p.n_dot_v * length(vec3(in_tangent_plane(lobe, to_light) * lobe.alphas, n_dot_l));
    return 0.5 / (lobe.alphas.x * lobe.alphas.y * spread * spread * max(masking, 1e-12));
}

// The sky is filtered only by round lobes, so a row of them makes up the long one. Each is wide enough to meet the next.
#define ANISOTROPIC_SKY_TAPS 24u

float sky_tap_alpha(anisotropic_lobe lobe) {
    return max(lobe.alphas.y, lobe.alphas.x * (2.0 / float(ANISOTROPIC_SKY_TAPS)));
}

// Returns a tap's direction and its weight. The taps split the microfacets' slopes along the lobe into equal shares,
// and each counts as far as its facets are seen and reflect above the horizon.
vec4 anisotropic_sky_tap(anisotropic_lobe lobe, brdf_point p, uint index) {
    float alpha = sky_tap_alpha(lobe), spread = sqrt(max(lobe.alphas.x * lobe.alphas.x - alpha * alpha, 0.0));
    float sine = (2.0 * float(index) + 1.0) / float(ANISOTROPIC_SKY_TAPS) - 1.0;
    vec3 facet = p.normal + lobe.along * (spread * sine * inversesqrt(1.0 - sine * sine));
    vec3 direction = dominant_direction(p.to_eye, normalize(facet), alpha * alpha);
    float n_dot_l = max(dot(p.normal, direction), 0.0);
    float unmasked = n_dot_l / (n_dot_l + length(vec2(spread * dot(lobe.along, direction), n_dot_l)) + 1e-6);
    return vec4(direction, max(dot(facet, p.to_eye) * unmasked, 1e-6));
}

#endif
