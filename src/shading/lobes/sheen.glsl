// KHR_materials_sheen: the "Charlie" distribution and masking of Conty and Kulla 2017, "Production Friendly Microfacet
// Sheen BRDF". The base is scaled by the albedo toward the eye alone, so a white cloth vanishes in a uniform sky.
#ifndef GNOMON_SHADING_LOBES_SHEEN_GLSL
#define GNOMON_SHADING_LOBES_SHEEN_GLSL

#include "shading/brdf.glsl"
#include "shading/lobes/lobe_material.glsl"

// The albedo's fit starts from these.
#define MIN_SHEEN_ROUGHNESS 0.07
#define MIN_SHEEN_COSINE 0.01

struct sheen_lobe {
    vec3 color;  // It is already divided by 4 n.v.
    vec3 albedo; // What it reflects of a uniform sky.
    float alpha, view_lambda;
};

float sheen_lambda_exponent(float cosine, float smoothness) {
    vec4 fit = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
    return fit.x / (1.0 + fit.y * pow(max(cosine, 1e-20), fit.z)) + fit.w * cosine + mix(-4.32054, -4.85967, smoothness);
}

// Smith's lambda. Its upper half mirrors the lower.
float sheen_lambda(float cosine, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha), lower = sheen_lambda_exponent(min(cosine, 1.0 - cosine), smoothness);
    return exp(cosine < 0.5 ? lower : 2.0 * sheen_lambda_exponent(0.5, smoothness) - lower);
}

// Returns the lobe's directional albedo within 0.02, or within 2% where it is above 1. Its logarithm is fitted to a
// numerical integral by a bicubic polynomial.
float sheen_albedo(float roughness, float n_dot_v) {
    float x = sqrt(n_dot_v / roughness), y = sqrt(roughness);
    vec4 fit = vec4(8.828, -13.632, 17.300, -8.341) +
               y * (vec4(-35.361, 61.858, -92.469, 41.961) +
                    y * (vec4(45.079, -91.128, 141.337, -66.797) + y * vec4(-18.508, 42.154, -68.873, 34.126)));
    return exp2(fit.x + x * (fit.y + x * (fit.z + x * fit.w)));
}

// A smooth sheen that is seen edge on would reflect more than it receives, so there it is scaled down.
sheen_lobe sheen_at(lobe_material m, float n_dot_v) {
    float roughness = max(m.sheen_roughness, MIN_SHEEN_ROUGHNESS), alpha = roughness * roughness;
    n_dot_v = max(n_dot_v, MIN_SHEEN_COSINE);
    float albedo = sheen_albedo(roughness, n_dot_v);
    vec3 color = m.sheen_color / max(albedo, 1.0);
    return sheen_lobe(color / (4.0 * n_dot_v), color * albedo, alpha, sheen_lambda(n_dot_v, alpha));
}

// Returns the BRDF times the cosine of incidence.
vec3 sheen_reflected(sheen_lobe sheen, brdf_point p, vec3 to_light, vec3 halfway) {
    float n_dot_l = clamp(dot(p.normal, to_light), 1e-20, 1.0), n_dot_h = dot(p.normal, halfway);
    float power = 1.0 / sheen.alpha;
    float distribution = (2.0 + power) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-20), 0.5 * power) / (2.0 * PI);
    return sheen.color * (distribution / (1.0 + sheen.view_lambda + sheen_lambda(n_dot_l, sheen.alpha)) *
                          (received_share(p.smooth_normal, to_light, n_dot_l) / n_dot_l));
}

#endif
