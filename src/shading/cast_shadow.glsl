// The share of a surface's direct light that is blocked.
#ifndef GNOMON_SHADING_CAST_SHADOW_GLSL
#define GNOMON_SHADING_CAST_SHADOW_GLSL

#include "shading/lighting.glsl"

// Returns the illuminance that a light loses to shadow, and all that it would give. `normal` is the smooth one. Sum
// these over the lights, in rising order of id.
vec2 blocked_tinted_light(camera_record camera, punctual_lights lights, uint id, vec3 position, vec3 normal,
                          vec3 visibility) {
    vec3 to_light;
    vec3 whole = arriving_light(camera, lights, id, position, to_light);
    whole *= max(dot(normal, to_light), 0.0);
    return vec2(luminance((1.0 - visibility) * whole), luminance(whole));
}

// A GPU's division is not exact, and a full shadow must be 1.
float cast_shadow(vec2 sum) {
    return sum.x <= 0.0 ? 0.0 : sum.x < sum.y ? sum.x / sum.y : 1.0;
}

#endif
