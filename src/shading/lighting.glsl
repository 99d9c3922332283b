// What a surface sends to the eye: glTF's BRDF (appendix B, with KHR_materials_specular) under punctual lights
// and the sky.
#ifndef GNOMON_SHADING_LIGHTING_GLSL
#define GNOMON_SHADING_LIGHTING_GLSL

#include "shading/material.glsl"
#include "shading/sky.glsl"

#define MIN_ROUGHNESS 0.045 // below it, a float cannot resolve the highlight

// All that stays in registers while the lights are summed.
struct lit_point {
    vec3 position, to_eye, smooth_normal, normal;
    vec3 diffuse, f0;
    float f90;
    vec2 coat; // the dielectric's reflectance head on and at grazing, which its diffuse base does not get
    float alpha2, facing;
};

lit_point prepare_lighting(surface_point point, material_point m) {
    vec3 dielectric = min(m.reflectance, 1.0) * m.specular;
    float roughness = clamp(m.roughness, MIN_ROUGHNESS, 1.0), alpha = roughness * roughness;
    return lit_point(point.position, point.to_eye, point.normal, m.normal, m.base_color.rgb * (1.0 - m.metallic),
                     mix(dielectric, m.base_color.rgb, m.metallic), mix(m.specular, 1.0, m.metallic),
                     vec2(max3(dielectric), m.specular), alpha * alpha, clamp(abs(dot(m.normal, point.to_eye)), 1e-4, 1.0));
}

// The BRDF times the cosine.
vec3 reflected(lit_point p, vec3 to_light) {
    // A normal map's light fades out just before the smooth surface turns away.
    float cosine = clamp(dot(p.normal, to_light), 0.0, 1.0);
    float received = clamp(8.0 * dot(p.smooth_normal, to_light), 0.0, cosine);

    vec3 sum = p.to_eye + to_light;
    vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1e-12));
    float aligned = dot(p.normal, halfway);
    float spread = max(1.0 - aligned * aligned, 0.0) + aligned * aligned * p.alpha2;
    float masking = cosine * sqrt(mix(p.facing * p.facing, 1.0, p.alpha2)) + p.facing * sqrt(mix(cosine * cosine, 1.0, p.alpha2));
    float lobe = 0.5 * p.alpha2 / (spread * spread * masking);
    float turn = 1.0 - min(dot(p.to_eye, halfway), 1.0), fresnel = turn * turn * turn * turn * turn;
    return (p.diffuse * (1.0 - mix(p.coat.x, p.coat.y, fresnel)) + mix(p.f0, vec3(p.f90), fresnel) * lobe) * (received / PI);
}

// One light of KHR_lights_punctual, before its shadow.
vec3 from_light(camera_record camera, source_records lights, uint id, lit_point p) {
    uint kind = lights.at[id].kind;
    vec3 to_light = lights.at[id].offset;
    float falloff = 1.0;
    if (kind != SOURCE_SUN) {
        to_light = from_camera(camera, lights.at[id].anchor, to_light) - p.position;
        float squared = max(dot(to_light, to_light), 1e-30), nearness = inversesqrt(squared);
        float reach = squared * lights.at[id].inverse_range * lights.at[id].inverse_range;
        to_light *= nearness;
        falloff = max(1.0 - reach * reach, 0.0) * nearness * nearness;
    }
    if (kind == SOURCE_SPOT) {
        float inside = -dot(lights.at[id].axis, to_light) - lights.at[id].cone_cosine;
        inside = clamp(inside * lights.at[id].cone_scale, 0.0, 1.0);
        falloff *= inside * inside;
    }
    return lights.at[id].intensity * falloff * reflected(p, to_light);
}

// The shares of f0 and f90 in a lobe's albedo (Karis 2014, "Physically Based Shading on Mobile").
vec2 lobe_albedo(float roughness, float facing) {
    vec4 fit = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y;
    return max(vec2(-1.04, 1.04) * grazing + fit.zw, 0.0);
}

// KHR_materials_transmission, for a thin wall: takes a share of the diffuse base, and returns what that lets
// straight through.
vec3 transmit(inout lit_point p, float transmission) {
    vec3 through = p.diffuse * transmission;
    p.diffuse -= through;
    return clamp(through * (1.0 - dot(p.coat, lobe_albedo(sqrt(sqrt(p.alpha2)), p.facing))), 0.0, 1.0);
}

// What one bounce on a rough lobe loses is given back (Turquin 2019), so a white metal vanishes in an even sky.
vec3 from_sky(sky_record sky, lit_point p) {
    float alpha = sqrt(p.alpha2);
    vec2 shares = lobe_albedo(sqrt(alpha), p.facing);
    vec3 specular = (p.f0 * shares.x + p.f90 * shares.y) * (1.0 + p.f0 * (1.0 / (shares.x + shares.y) - 1.0));
    vec3 mirrored = unit(mix(reflect(-p.to_eye, p.normal), p.normal, p.alpha2));
    vec3 seen = mix(sky_luminance(sky, mirrored, alpha), sky_mean(sky, mirrored), min(1.5 * alpha, 1.0));
    return sky.ambient * (p.diffuse * (1.0 - dot(p.coat, shares)) * sky_mean(sky, p.normal) + specular * seen);
}

#endif
