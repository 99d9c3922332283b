// A light with a size, as the disc that it covers. Its samples lie on Vogel's spiral, which each pixel turns by an
// angle of its own, and are weighted by their solid angle and the cosine (Heitz, Hill and McGuire 2018).
#ifndef GNOMON_SHADOWS_DISC_GLSL
#define GNOMON_SHADOWS_DISC_GLSL

#include "shadows/surface.glsl"

layout(constant_id = CONSTANT_DISC_SAMPLES) const uint DISC_SAMPLES = 1;
const uint ALL_SAMPLES = ~0u >> (32 - DISC_SAMPLES);

#define GOLDEN_ANGLE 2.39996323
#define MAX_SINE 0.97 // a ball that is nearer than this leaves no disc

// In its own axes the disc is at z = 1 / nearness, with a radius of `tangent` times that.
struct disc {
    mat3 axes;
    float sine, tangent;
    float nearness; // 0 for a sun
};

disc disc_seen_from(light_record light, vec3 point) {
    vec3 to_light = toward(light, point), z = unit(to_light);
    float nearness = light.place.w / max(dot(to_light, z), 1e-18);
    float sine = min(light.place.w != 0 ? light.radius * nearness : light.sine, MAX_SINE);
    // Upright things then stay upright, in most worlds, and fit their bounding rectangles.
    vec3 x = normalize(cross(abs(z.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), z));
    return disc(mat3(x, cross(z, x), z), sine, sine * inversesqrt(1 - sine * sine), nearness);
}

vec2 on_circle(float angle) {
    return vec2(cos(angle), sin(angle));
}

// Angles are wrapped, because a GPU's sine is good only from -pi to pi.
vec2 disc_sample(uint index) {
    float angle = (fract(float(index) * (GOLDEN_ANGLE / (2 * PI))) - 0.5) * (2 * PI);
    return on_circle(angle) * sqrt((float(index) + 0.5) / float(DISC_SAMPLES));
}

vec2 rotated(vec2 v, vec2 turn) {
    return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

// From 0 to 1, evenly spread over any few neighbouring pixels: Roberts's R2 sequence.
float surface_noise(uint place) {
    uvec2 pixel = uvec2(place, 0);
    uint sample_index;
    if (INPUT != INPUT_POINTS)
        find_sample(place, pixel, sample_index);
    return float((pixel.x * 3242174889u + pixel.y * 2447445414u) >> 8) / 16777216.0;
}

vec2 pattern_turn(float noise, uint pass, uint passes) {
    return on_circle(((noise + float(pass)) / float(passes) - 0.5) * (2 * PI));
}

// The share of the way to a lamp's disc at which a ray meets its ball, so that nothing inside the ball hides it.
float share_to_ball(disc d, vec2 on_disc) {
    float square = dot(on_disc, on_disc) * d.tangent * d.tangent, cosine = inversesqrt(1 + square);
    return cosine * (cosine - sqrt(max(d.sine * d.sine - square * cosine * cosine, 0.0))) * 0.999999;
}

// Directions below the triangle's horizon do not count, so they cannot darken a surface that nothing shadows. This is
// that horizon's cosine. A lifted ray has left its triangle, and has none.
float horizon_of(surface s, vec3 to_centre) {
    float cosine = cosines(s, to_centre).y;
    return cosine < NORMAL_ROUNDING ? -2 : min(cosine / 2, INPUT == INPUT_TRIANGLES ? 1e-3 : SINE_OF_2_DEGREES);
}

// For a direction that ends on the disc's plane. It is never 0, so a point with no normal is weighted evenly.
float sample_weight(surface s, float horizon, vec3 direction) {
    float scale = inversesqrt(dot(direction, direction));
    vec2 cosine = cosines(s, direction * scale);
    return ((cosine.y > horizon ? max(cosine.x, 0.0) : 0) + 1e-7) * scale * scale * scale;
}

#endif
