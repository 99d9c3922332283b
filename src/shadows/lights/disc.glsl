// A light with a size, as the disc that it covers. Its samples lie on Vogel's spiral, which each pixel turns by an
// angle of its own, and are weighted by their solid angle and the cosine (Heitz, Hill and McGuire 2018). A wide light's
// spiral bulges out of its plane, so that it can cover a hemisphere.
//
// A sample counts if it is above the surface's horizon and, on a lamp, if no triangle cuts it off from the centre. So
// light arrives only along a whole path from the centre, and cannot cross a wall that the disc pokes through. Where no
// sample counts, the centre does.
#ifndef GNOMON_SHADOWS_LIGHTS_DISC_GLSL
#define GNOMON_SHADOWS_LIGHTS_DISC_GLSL

#include "shadows/surfaces/surface.glsl"

layout(constant_id = CONSTANT_DISC_SAMPLES) const uint DISC_SAMPLES = 1;
const uint ALL_SAMPLES = ~0u >> (32 - DISC_SAMPLES);

#define GOLDEN_ANGLE 2.39996323
#define MAX_LAMP_TANGENT 4.0 // a wider disc would only make a fatter beam

// In its own axes the disc is at z = 1 / nearness, with a radius of `tangent` times that.
struct disc {
    mat3 axes;
    float tangent;
    float bulge;    // how much the samples crowd toward the middle, which is nearer than the rim
    float nearness; // 0 for a sun
};

// The share of the spiral's area that lies within a sample.
float area_within(uint index) {
    return (float(index) + 0.5) / float(DISC_SAMPLES);
}

// With no size yet. A lamp's disc stands `end` of the way to it.
disc centre_seen_from(light_record light, vec3 point, float end) {
    vec3 to_light = toward(light, point), z = unit(to_light);
    // Upright things then stay upright, in most worlds, and fit their bounding rectangles.
    vec3 x = normalize(cross(abs(z.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), z));
    return disc(mat3(x, cross(z, x), z), 0, 0, light.place.w / max(dot(to_light, z) * end, 1e-18));
}

// Of the angle to a lamp's rim, given its radius over its distance. The disc that fills a ball's outline grows without
// bound as the ball comes near, and would reach around walls that the ball does not. So it stops growing.
float lamp_sine(float ratio) {
    float tangent = min(ratio * MAX_DISC_RADII, MAX_LAMP_TANGENT);
    return min(ratio, tangent * inversesqrt(1 + tangent * tangent));
}

// A light of up to 28 degrees in radius has no bulge, which is cheaper. A hemisphere's is stereographic.
disc disc_seen_from(light_record light, vec3 point, float end) {
    disc d = centre_seen_from(light, point, end);
    float sine = light.place.w != 0 ? lamp_sine(light.radius * d.nearness) : light.radius;
    float half_tangent = sine / (1 + sqrt(max(1 - sine * sine, 0.0)));
    float flatness = max(1 - half_tangent * half_tangent, 15.0 / 16);
    float curve = max(half_tangent * half_tangent - 1.0 / 16, 0.0) / flatness;
    float scale = 1 / (1 - curve * area_within(DISC_SAMPLES - 1));
    d.tangent = 2 * half_tangent / flatness * scale;
    d.bulge = curve * scale;
    return d;
}

// Whether a triangle may cross a lamp's disc.
bool may_be_cut(disc d, light_record light, float end) {
    return light.place.w != 0 && d.tangent + 2 * (1 - end) >= light.clearance * d.nearness;
}

vec2 on_circle(float angle) {
    return vec2(cos(angle), sin(angle));
}

// Angles are wrapped, because a GPU's sine is good only from -pi to pi.
vec2 on_spiral(uint index) {
    float angle = (fract(float(index) * (GOLDEN_ANGLE / (2 * PI))) - 0.5) * (2 * PI);
    return on_circle(angle) * sqrt(area_within(index));
}

float area_past(uint index) {
    return area_within(DISC_SAMPLES - 1) - area_within(index);
}

// A point of the unit disc, in homogeneous coordinates. The third is at least 1.
vec3 disc_sample(disc d, uint index) {
    return vec3(on_spiral(index), 1 + d.bulge * area_past(index));
}

vec2 rotated(vec2 v, vec2 turn) {
    return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

// From 0 to 1, evenly spread over any few neighbouring pixels: Roberts's R2 sequence.
float pixel_noise(uvec2 pixel) {
    return float((pixel.x * 3242174889u + pixel.y * 2447445414u) >> 8) / 16777216.0;
}

vec2 pattern_turn(float noise, uint pass, uint passes) {
    return on_circle(((noise + float(pass)) / float(passes) - 0.5) * (2 * PI));
}

// Toward a sample. `central` is the way to the centre, in the disc's axes and with the disc at z = 1.
vec3 sample_direction(disc d, uint index, vec3 central, vec2 turn) {
    vec3 at = disc_sample(d, index);
    return d.axes * (central * at.z + vec3(rotated(at.xy, turn) * d.tangent, 0));
}

// It is never 0, so a point with no normal is weighted by solid angle alone.
float sample_weight(disc d, surface s, uint index, vec3 direction) {
    float scale = inversesqrt(dot(direction, direction));
    float solid_angle = (1 + d.bulge * (area_past(index) + 2 * area_within(index))) * scale * scale * scale;
    return (max(cosines(s, direction * scale).x, 0.0) + 1e-7) * solid_angle;
}

// Of the light that arrives and of all of it. A GPU's division need not give exactly 1.
float share_of(vec2 sums) {
    return sums.x < sums.y ? sums.x / sums.y : 1;
}

#endif
