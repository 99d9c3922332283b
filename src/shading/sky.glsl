// The sky, which is both the background and an ambient light. It is an analytic gradient times a map. Either one
// is even, or the gradient is smooth beside the map, so each is filtered by itself.
#ifndef GNOMON_SHADING_SKY_GLSL
#define GNOMON_SHADING_SKY_GLSL

#include "shading/sky_map.glsl"

#define HAZE_DEPTH 0.06 // The haze ends at the angle below the horizon that has this sine.

// `blur` softens the horizon, for the reflection in a rough surface.
vec3 sky_gradient(sky_record sky, vec3 direction, float blur) {
    float up = clamp(direction.y, 0.0, 1.0), low = 1.0 - up;
    float glow = max(dot(direction, sky.glow_direction), 0.0);
    glow *= glow;
    glow *= glow;
    vec3 above = mix(sky.horizon, sky.zenith, sqrt(up)) + sky.glow * (glow * glow * low * low * low);
    return mix(sky.ground, above, smoothstep(-HAZE_DEPTH - blur, blur, direction.y));
}

// The weights of the sky and of the zenith interpolate between the integrals for a level and an upright surface. The
// glow is taken as one broad lobe of 0.17 sr at the horizon.
vec3 gradient_mean(sky_record sky, vec3 normal) {
    vec3 above = mix(sky.horizon, sky.zenith, 0.61 + 0.19 * normal.y);
    float level = 1.0 - sky.glow_direction.y * sky.glow_direction.y;
    float facing = dot(normal, sky.glow_direction) + 0.18 * normal.y;
    return mix(sky.ground, above, 0.5 + 0.5 * normal.y) +
           sky.glow * (0.054 * level * level * max(0.8 * facing + 0.12, 0.0));
}

// Returns the cosine-weighted mean luminance around a normal, which is the irradiance over pi.
vec3 sky_mean(sky_record sky, vec3 normal) {
    return gradient_mean(sky, normal) * diffuse_map(sky.map, normal);
}

// Returns the mean luminance over a GGX lobe.
vec3 sky_reflection(sky_record sky, vec3 direction, float alpha) {
    return mix(sky_gradient(sky, direction, alpha), gradient_mean(sky, direction), min(1.5 * alpha, 1.0)) *
           filtered_map(sky.map, direction, alpha);
}

// A map with no picture stays out of the background.
vec3 sky_background(sky_record sky, vec3 direction) {
    return sky_gradient(sky, direction, 0.0) * pictured_map(sky.map, direction) * sky.ambient;
}

#endif
