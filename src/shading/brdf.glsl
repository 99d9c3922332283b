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

vec3 dielectric_f0(material_point m) {
    return min(m.reflectance, 1.0) * m.specular;
}

float ggx_alpha(float roughness) {
    roughness = clamp(roughness, MIN_ROUGHNESS, 1.0);
    return roughness * roughness;
}

float view_cosine(vec3 normal, vec3 to_eye) {
    return clamp(abs(dot(normal, to_eye)), 1e-4, 1.0);
}

brdf_point brdf_at(surface_point point, material_point m) {
    vec3 dielectric = dielectric_f0(m);
    float alpha = ggx_alpha(m.roughness);
    return brdf_point(point.position, point.to_eye, point.normal, m.normal, m.base_color.rgb * (1.0 - m.metallic),
                      mix(dielectric, m.base_color.rgb, m.metallic), mix(m.specular, 1.0, m.metallic),
                      vec2(max3(dielectric), m.specular), alpha * alpha, view_cosine(m.normal, point.to_eye));
}

// Returns the cosine of incidence. A normal map's light fades out just before the smooth surface turns away from it.
float received_share(vec3 smooth_normal, vec3 to_light, float n_dot_l) {
    return clamp(8.0 * dot(smooth_normal, to_light), 0.0, n_dot_l);
}

vec3 halfway_between(vec3 to_eye, vec3 to_light) {
    vec3 sum = to_eye + to_light;
    return sum * inversesqrt(max(dot(sum, sum), 1e-12));
}

// Returns pi times the lobe, with height-correlated Smith masking and no Fresnel term.
float ggx_lobe(float alpha2, float n_dot_v, float n_dot_l, float n_dot_h) {
    float spread = max(1.0 - n_dot_h * n_dot_h, 0.0) + n_dot_h * n_dot_h * alpha2;
    float masking =
        n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    return 0.5 * alpha2 / (spread * spread * masking);
}

// Returns the weight of F90 in Schlick's Fresnel term.
float schlick_weight(float cosine) {
    float grazing = 1.0 - min(cosine, 1.0);
    return grazing * grazing * grazing * grazing * grazing;
}

// How light divides between the specular lobe and the diffuse base.
struct fresnel_split {
    vec3 specular;
    float entering;
};

fresnel_split split_light(brdf_point p, vec3 halfway) {
    float fresnel = schlick_weight(dot(p.to_eye, halfway));
    return fresnel_split(mix(p.f0, vec3(p.f90), fresnel), 1.0 - mix(p.dielectric.x, p.dielectric.y, fresnel));
}

// Returns the BRDF times the cosine of incidence.
vec3 reflected(brdf_point p, vec3 to_light) {
    float n_dot_l = clamp(dot(p.normal, to_light), 0.0, 1.0);
    vec3 halfway = halfway_between(p.to_eye, to_light);
    float lobe = ggx_lobe(p.alpha2, p.n_dot_v, n_dot_l, dot(p.normal, halfway));
    fresnel_split split = split_light(p, halfway);
    return (p.diffuse * split.entering + split.specular * lobe) *
           (received_share(p.smooth_normal, to_light, n_dot_l) / PI);
}

// Returns the weights of F0 and F90 in the specular lobe's albedo. This is the fit to the split-sum table in
// Karis 2014, "Physically Based Shading on Mobile".
vec2 lobe_albedo(float roughness, float n_dot_v) {
    vec4 fit = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    return max(vec2(-1.04, 1.04) * grazing + fit.zw, 0.0);
}

// The specular lobe is compensated for multiple scattering (Turquin 2019), so a white metal vanishes in a uniform sky.
fresnel_split split_sky(brdf_point p) {
    vec2 shares = lobe_albedo(sqrt(sqrt(p.alpha2)), p.n_dot_v);
    return fresnel_split((p.f0 * shares.x + p.f90 * shares.y) * (1.0 + p.f0 * (1.0 / (shares.x + shares.y) - 1.0)),
                         1.0 - dot(p.dielectric, shares));
}

// A rough lobe's reflection leans from the mirror's toward the normal.
vec3 dominant_direction(vec3 to_eye, vec3 normal, float alpha2) {
    return unit(mix(reflect(-to_eye, normal), normal, alpha2));
}

// A point's albedos for the sky's diffuse light and for its reflection.
struct sky_response {
    vec3 diffuse, specular;
};

sky_response response_to_sky(brdf_point p) {
    fresnel_split split = split_sky(p);
    return sky_response(p.diffuse * split.entering, split.specular);
}

// Treats the surface as a thin wall. It removes the transmitted share of the diffuse base, and returns the
// transmittance of what lies straight behind.
vec3 transmit(inout brdf_point p, float transmission) {
    vec3 through = p.diffuse * transmission;
    p.diffuse -= through;
    return clamp(through * (1.0 - dot(p.dielectric, lobe_albedo(sqrt(sqrt(p.alpha2)), p.n_dot_v))), 0.0, 1.0);
}

#endif
