// The rays to a light and to the samples of its disc, for a tracer that takes them one at a time.
#ifndef GNOMON_SHADOWS_LIGHTS_RAYS_GLSL
#define GNOMON_SHADOWS_LIGHTS_RAYS_GLSL

#include "shadows/lights/emitter.glsl"

#define CENTRAL vec3(0, 0, 1)

// These are the spiral's samples, ordered so that each aligned run of 4, 8 or 16 covers the disc evenly. Annealing
// found the order, with the runs' errors under straight edges as its cost.
const uint SAMPLE_ORDER[MAX_DISC_SAMPLES] = {3, 26, 14, 7, 5,  28, 24, 17, 29, 1,  23, 30, 19, 10, 8,  12,
                                             6, 25, 21, 2, 15, 22, 11, 18, 13, 20, 16, 9,  0,  4,  27, 31};

struct shadow_ray {
    vec3 origin, direction; // The direction has unit length.
    float reach;
};

// This is a soft light as one ray's origin sees it.
struct seen_light {
    vec3 origin;
    disc d;
    float slack; // the rounding of a lamp's position, as a share of the way to it
    uint mask;
    bool may_be_cut;
};

shadow_ray ray_to_centre(light_record light, vec3 origin) {
    vec3 direction = unit(toward(light, origin));
    return shadow_ray(origin, direction, length_of_ray(light, origin, direction));
}

seen_light see_light(light_record light, vec3 origin) {
    float end = end_of_ray(light, origin);
    disc d = disc_seen_from(light, origin, end);
    return seen_light(origin, d, 1 - end, light.mask, may_be_cut(light, d, end));
}

// A lamp's ray runs a little past its disc, and the ray from the centre runs a little past the sample. The two overlap,
// so no wall slips between them. `at` is as disc_sample gives it.
shadow_ray ray_to_sample(seen_light light, vec3 at, vec2 turn) {
    vec3 direction = direction_to(light.d, at, CENTRAL, turn);
    float size = length(direction), depth = at.z * light.d.nearness;
    return shadow_ray(light.origin, direction / size, depth != 0 ? size * (1 + light.slack / 2) / depth : 1e30);
}

shadow_ray ray_from_centre(seen_light light, vec3 at, vec2 turn) {
    float reach = (length(at.xy) / at.z * light.d.tangent * (1 + 1 / 128.0) + light.slack) / light.d.nearness;
    return shadow_ray(light.origin + light.d.axes[2] / light.d.nearness,
                      light.d.axes * vec3(normalize(rotated(at.xy, turn)), 0), reach);
}

// Neighbouring pixels start at places far apart in the order, so that their first runs complement each other.
uint start_of_order(uvec2 pixel) {
    uint across = pixel.x ^ pixel.y;
    return (across & 1u) << 4 | (pixel.y & 1u) << 3 | (across & 2u) << 1 | (pixel.y & 2u) | (across >> 2 & 1u);
}

uint nth_in_order(uint start, uint n) {
    return SAMPLE_ORDER[(start ^ n) % MAX_DISC_SAMPLES];
}

#endif
