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
    return 0.5 / (lobe.alphas.x * lobe.alphas.y * spread * spread * masking);
}

// The sky is filtered only by round lobes. So the normal bends toward the eye around the grooves, which draws a reflection
// out across them (McAuley 2015, "Rendering the World of Far Cry 4"). It bends as far as in Khronos's viewer.
vec3 anisotropic_sky_normal(anisotropic_lobe lobe, brdf_point p) {
    vec3 toward_eye = p.to_eye - lobe.across * dot(lobe.across, p.to_eye);
    float kept = 1.0 - lobe.strength * (1.0 - sqrt(lobe.alphas.y));
    return unit(mix(toward_eye, p.normal, kept * kept * kept * kept));
}

#endif
