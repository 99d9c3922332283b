// glTF's metallic-roughness BRDF (appendix B of the specification), with KHR_materials_specular and
// KHR_materials_transmission: a Lambertian base under a GGX specular lobe.
#ifndef GNOMON_SHADING_BRDF_GLSL
#define GNOMON_SHADING_BRDF_GLSL

#include "shading/material.glsl"

#define MIN_ROUGHNESS 0.045 // Below this, a float cannot resolve the highlight.

// The BRDF at one point, for one direction of view. All of it stays in registers while the lights are summed.
struct brdf_point {
    vec3 position, to_eye;
    vec3 smooth_normal, normal; // These are the normal before and after normal mapping.
    vec3 diffuse, f0;
    float f90;
    vec2 dielectric; // The dielectric's F0 and F90. What it reflects does not reach the diffuse base.
    float alpha2;    // The square of GGX's alpha, which is the fourth power of the roughness.
    float n_dot_v;
};

brdf_point brdf_at(surface_point point, material_point m) {
    vec3 dielectric = min(m.reflectance, 1.0) * m.specular;
    float roughness = clamp(m.roughness, MIN_ROUGHNESS, 1.0), alpha = roughness * roughness;
    return brdf_point(point.position, point.to_eye, point.normal, m.normal, m.base_color.rgb * (1.0 - m.metallic),
                      mix(dielectric, m.base_color.rgb, m.metallic), mix(m.specular, 1.0, m.metallic),
                      vec2(max3(dielectric), m.specular), alpha * alpha,
                      clamp(abs(dot(m.normal, point.to_eye)), 1e-4, 1.0));
}

// Returns the BRDF times the cosine of incidence. It uses height-correlated Smith masking and Schlick's Fresnel term.
vec3 reflected(brdf_point p, vec3 to_light) {
    // A normal map's light fades out just before the smooth surface turns away from it.
    float n_dot_l = clamp(dot(p.normal, to_light), 0.0, 1.0);
    float received = clamp(8.0 * dot(p.smooth_normal, to_light), 0.0, n_dot_l);

    vec3 sum = p.to_eye + to_light;
    vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1e-12));
    float n_dot_h = dot(p.normal, halfway);
    float spread = max(1.0 - n_dot_h * n_dot_h, 0.0) + n_dot_h * n_dot_h * p.alpha2;
    float masking = n_dot_l * sqrt(mix(p.n_dot_v * p.n_dot_v, 1.0, p.alpha2)) +
                    p.n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, p.alpha2));
    float lobe = 0.5 * p.alpha2 / (spread * spread * masking);
    float grazing = 1.0 - min(dot(p.to_eye, halfway), 1.0), fresnel = grazing * grazing * grazing * grazing * grazing;
    return (p.diffuse * (1.0 - mix(p.dielectric.x, p.dielectric.y, fresnel)) + mix(p.f0, vec3(p.f90), fresnel) * lobe) *
           (received / PI);
}

// Returns the weights of F0 and F90 in the specular lobe's albedo. This is the fit to the split-sum table in
// Karis 2014, "Physically Based Shading on Mobile".
vec2 lobe_albedo(float roughness, float n_dot_v) {
    vec4 fit = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    return max(vec2(-1.04, 1.04) * grazing + fit.zw, 0.0);
}

// Treats the surface as a thin wall. It removes the transmitted share of the diffuse base, and returns the
// transmittance of what lies straight behind.
vec3 transmit(inout brdf_point p, float transmission) {
    vec3 through = p.diffuse * transmission;
    p.diffuse -= through;
    return clamp(through * (1.0 - dot(p.dielectric, lobe_albedo(sqrt(sqrt(p.alpha2)), p.n_dot_v))), 0.0, 1.0);
}

#endif
