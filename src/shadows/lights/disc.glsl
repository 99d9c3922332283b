// Samples the disc that a soft light covers. The samples lie on Vogel's spiral, which each pixel turns by an
// angle of its own, and are weighted by their solid angle and the cosine (Heitz, Hill and McGuire 2018). A wide light's
// spiral bulges out of its plane, so that it can cover a hemisphere.
//
// A sample counts if it is above the surface's horizon and, on a lamp, if no triangle cuts it off from the centre. So
// light arrives only along a whole path from the centre, and cannot cross a wall that the disc pokes through. Where no
// sample counts, the centre does.
#ifndef GNOMON_SHADOWS_LIGHTS_DISC_GLSL
#define GNOMON_SHADOWS_LIGHTS_DISC_GLSL

#include "shadows/surfaces/surface.glsl"

#ifdef __cplusplus
#define DISC_SAMPLES MAX_DISC_SAMPLES
#else
#include "shadows/frame.glsl"
layout(constant_id = CONSTANT_DISC_SAMPLES) const uint FIXED_DISC_SAMPLES = MAX_DISC_SAMPLES;
#define DISC_SAMPLES (FIXED_DISC_SAMPLES == ANY_DISC_SAMPLES ? push.disc_samples : FIXED_DISC_SAMPLES)
#endif
#define ALL_SAMPLES (~0u >> (32 - DISC_SAMPLES))

// An interleaved pattern is one of FAN_CLASSES that together cover the disc evenly.
const bool IS_INTERLEAVED = IS_FAN;
const uint RINGS = IS_INTERLEAVED ? FAN_CLASSES : 1;

#define GOLDEN_ANGLE 2.39996323
#define CLASS_TURN 0.28 // of a circle. It gives four patterns of 16 their least error together, under a straight edge.

// In its own axes the disc is at z = 1 / nearness, with a radius of `tangent` times that.
struct disc {
    mat3 axes;
    float tangent;
    float bulge;    // how much the samples crowd toward the middle, which is nearer than the rim
    float nearness; // It is 0 for a disc that is infinitely far away.
    // Interleaved patterns divide each sample's ring of the disc among them, and this says which part it has.
    uint ring;
};

// With these axes, upright things stay upright in most worlds, and so fit their bounding rectangles.
mat3 axes_around(vec3 z) {
    vec3 x = normalize(cross(abs(z.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), z));
    return mat3(x, cross(z, x), z);
}

// Returns the share of the spiral's area that lies within a sample.
float area_within(disc d, uint index) {
    return (float(index) + (float(RINGS > 1 ? d.ring : 0) + 0.5) / RINGS) / float(DISC_SAMPLES);
}

float outermost_area() {
    return (float(DISC_SAMPLES) - 0.5 / RINGS) / float(DISC_SAMPLES);
}

// Gives a disc the size whose rim is at an angle of the given sine. Up to 28 degrees it has no bulge, which is cheaper.
// A hemisphere's bulge is stereographic.
disc widened(disc d, float sine) {
    float half_tangent = sine / (1 + sqrt(max(1 - sine * sine, 0.0)));
    float flatness = max(1 - half_tangent * half_tangent, 15.0 / 16);
    float curve = max(half_tangent * half_tangent - 1.0 / 16, 0.0) / flatness;
    float scale = 1 / (1 - curve * outermost_area());
    d.tangent = 2 * half_tangent / flatness * scale;
    d.bulge = curve * scale;
    return d;
}

vec2 on_circle(float angle) {
    return vec2(cos(angle), sin(angle));
}

// Angles are wrapped, because a GPU's sine is good only from -pi to pi.
vec2 on_spiral(disc d, uint index) {
    float angle = (fract(float(index) * (GOLDEN_ANGLE / (2 * PI))) - 0.5) * (2 * PI);
    return on_circle(angle) * sqrt(area_within(d, index));
}

float area_past(disc d, uint index) {
    return outermost_area() - area_within(d, index);
}

// Returns a point of the unit disc in homogeneous coordinates, of which the third is at least 1. It is in the soft beam's
// inner loop, where one more level of calls costs 6% on NVIDIA's compiler.
vec3 disc_sample(disc d, uint index) {
    return vec3(on_spiral(d, index), 1 + d.bulge * area_past(d, index));
}

vec2 rotated(vec2 v, vec2 turn) {
    return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

// Roberts's R2 sequence runs from 0 to 1, and is evenly spread over any few neighbouring pixels.
float pixel_noise(uvec2 pixel, uint shift) {
    return float((pixel.x * 3242174889u + pixel.y * 2447445414u + shift) >> 8) / 16777216.0;
}

vec2 pattern_turn(float noise, uint pass, uint passes) {
    return on_circle(((noise + float(pass)) / float(passes) - 0.5) * (2 * PI));
}

// Gives a disc the interleaved pattern that a class has in a pass, and returns the pattern's turn.
vec2 interleave(inout disc d, uint class_number, uint pass, uint passes, float noise) {
    d.ring = (class_number + pass) % RINGS;
    return on_circle((fract(float(d.ring) * CLASS_TURN + float(pass) / float(passes) + noise) - 0.5) * (2 * PI));
}

// Returns the direction toward a sample. `central` points to the centre, in the disc's axes and with the disc at z = 1.
vec3 direction_to(disc d, vec3 at, vec3 central, vec2 turn) {
    return d.axes * (central * at.z + vec3(rotated(at.xy, turn) * d.tangent, 0));
}

vec3 sample_direction(disc d, uint index, vec3 central, vec2 turn) {
    return direction_to(d, disc_sample(d, index), central, turn);
}

// Returns one sample as a light of no size, seen from where the disc is.
disc sample_as_light(disc d, uint index, vec2 turn) {
    vec3 direction = sample_direction(d, index, vec3(0, 0, 1), turn);
    float size = length(direction);
    return disc(axes_around(direction / size), 0, 0, d.nearness * disc_sample(d, index).z / size, 0);
}

// The weight is never 0, so a point with no normal is weighted by solid angle alone.
float sample_weight(disc d, surface s, uint index, vec3 direction) {
    float scale = inversesqrt(dot(direction, direction));
    float solid_angle = (1 + d.bulge * (area_past(d, index) + 2 * area_within(d, index))) * scale * scale * scale;
    return (max(cosines(s, direction * scale).x, 0.0) + 1e-7) * solid_angle;
}

// Divides the light that arrives by all of it. A GPU's division need not give exactly 1, so that case is set apart.
float share_of(vec2 sums) {
    return sums.x < sums.y ? sums.x / sums.y : 1;
}

#endif
