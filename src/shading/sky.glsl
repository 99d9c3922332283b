// The sky: the background, and light that nothing shadows.
#ifndef GNOMON_SHADING_SKY_GLSL
#define GNOMON_SHADING_SKY_GLSL

#include "shading/records.h"

#define HAZE_DEPTH 0.06 // the sine of the angle below the horizon at which the ground is clear

// `blur` widens the horizon, for a rough mirror.
vec3 sky_luminance(sky_record sky, vec3 direction, float blur) {
    float up = clamp(direction.y, 0.0, 1.0), low = 1.0 - up;
    float glow = max(dot(direction, sky.glow_direction), 0.0);
    glow *= glow;
    glow *= glow;
    vec3 above = mix(sky.horizon, sky.zenith, sqrt(up)) + sky.glow * (glow * glow * low * low * low);
    return mix(sky.ground, above, smoothstep(-HAZE_DEPTH - blur, blur, direction.y));
}

// Its cosine-weighted mean around a normal. The shares of sky and of zenith are the integrals for a level and
// for an upright surface, joined by a line; the glow is one broad lobe of 0.17 sr at the horizon.
vec3 sky_mean(sky_record sky, vec3 normal) {
    vec3 above = mix(sky.horizon, sky.zenith, 0.61 + 0.19 * normal.y);
    float level = 1.0 - sky.glow_direction.y * sky.glow_direction.y;
    float facing = dot(normal, sky.glow_direction) + 0.18 * normal.y;
    return mix(sky.ground, above, 0.5 + 0.5 * normal.y) +
           sky.glow * (0.054 * level * level * max(0.8 * facing + 0.12, 0.0));
}

#endif
