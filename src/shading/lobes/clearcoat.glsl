// KHR_materials_clearcoat: a GGX lobe with a normal of its own, over everything else. As the specification has it, its
// Fresnel term follows the view alone, so what lies beneath loses the same share under every light.
#ifndef GNOMON_SHADING_LOBES_CLEARCOAT_GLSL
#define GNOMON_SHADING_LOBES_CLEARCOAT_GLSL

#include "shading/brdf.glsl"
#include "shading/lobes/lobe_material.glsl"

#define CLEARCOAT_F0 0.04

struct clearcoat_lobe {
    vec3 normal;
    float alpha2, n_dot_v;
    float weight; // The share of the light that the coat reflects.
};

clearcoat_lobe clearcoat_at(lobe_material m, vec3 to_eye) {
    float alpha = ggx_alpha(m.clearcoat_roughness), n_dot_v = view_cosine(m.clearcoat_normal, to_eye);
    return clearcoat_lobe(m.clearcoat_normal, alpha * alpha, n_dot_v,
                          m.clearcoat * mix(CLEARCOAT_F0, 1.0, schlick_weight(n_dot_v)));
}

// Returns the BRDF times the cosine of incidence.
float clearcoat_reflected(clearcoat_lobe coat, brdf_point p, vec3 to_light, vec3 halfway) {
    float n_dot_l = clamp(dot(coat.normal, to_light), 0.0, 1.0);
    return coat.weight * ggx_lobe(coat.alpha2, coat.n_dot_v, n_dot_l, dot(coat.normal, halfway)) *
           (received_share(p.smooth_normal, to_light, n_dot_l) / PI);
}

#endif
