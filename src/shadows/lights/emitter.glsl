// Everything in the shaders that depends on a light's kind: what it can reach, where its rays end, and the disc that
// its samples cover. A sun is infinitely far away. A lamp is a ball with a range, and perhaps a cone. Either is soft
// if it has a size. emitter.c is the CPU's side.
#ifndef GNOMON_SHADOWS_LIGHTS_EMITTER_GLSL
#define GNOMON_SHADOWS_LIGHTS_EMITTER_GLSL

#include "shadows/lights/disc.glsl"
#include "shadows/lights/record.h"

#define MAX_LAMP_TANGENT 4.0 // A wider disc would only make a fatter beam.

struct capsule {
    vec3 centre, half_axis;
    float radius;
};

// Returns a capsule that holds all that is within `radius` of a stretch of a ray.
capsule capsule_along(vec3 origin, vec3 direction, vec2 stretch, float radius) {
    vec3 centre = origin + direction * ((stretch.x + stretch.y) / 2);
    return capsule(centre, direction * ((stretch.y - stretch.x) / 2), radius + max3(abs(centre)) / 65536.0);
}

bool is_lamp(light_record light) {
    return light.position.w != 0;
}

bool has_size(light_record light) {
    return light.radius > 0;
}

// Returns the step from a point to a lamp, or the unit direction toward a sun.
vec3 toward(light_record light, vec3 from) {
    return light.position.xyz - from * light.position.w;
}

// Returns whether a light may reach any point of a capsule.
bool may_reach(light_record light, capsule c) {
    vec3 from_light = c.centre - light.position.xyz;
    float square = dot(c.half_axis, c.half_axis);
    float along = clamp(-dot(from_light, c.half_axis) / max(square, 1e-37), -1.0, 1.0);
    bool is_in_range = length(from_light + c.half_axis * along) <= light.range + c.radius;
    // This measures the distance from the cone's side, which is negative inside it.
    float ahead = dot(from_light, light.axis), aside = length(from_light - light.axis * ahead);
    bool is_in_cone = light.cone_cosine < -1 ||
                      aside * light.cone_cosine - ahead * light.cone_sine <= c.radius + sqrt(square);
    return !is_lamp(light) || (is_in_range && is_in_cone);
}

// Returns whether a point is within a light's range and cone, and gives the unit direction to the light.
bool is_in_reach(light_record light, vec3 point, out vec3 direction) {
    vec3 to_light = toward(light, point);
    float square = dot(to_light, to_light);
    direction = to_light * inversesqrt(max(square, 1e-37));
    return square > 1e-37 && square <= light.range * light.range && -dot(direction, light.axis) >= light.cone_cosine;
}

// The rule for a ray from inside a mesh has no soft form, so past the triangle's own horizon a light is a point.
bool is_soft_ray(light_record light, surface s, vec2 cosine) {
    return has_size(light) && !(HAS_INSIDE_RAYS && needs_detour(s, cosine));
}

// Returns the share of the way to a light at which a ray ends. It stops just short of a lamp, so that a face through
// the lamp itself does not hide it.
float end_of_ray(light_record light, vec3 from) {
    if (!is_lamp(light))
        return 1;
    float lamp = max3(abs(light.position.xyz)), way = max3(abs(toward(light, from)));
    return max(1 - (lamp / max(way, 1e-30) + 1) / 1048576.0, 0.5);
}

// `direction` is the unit direction from the point to the light.
float length_of_ray(light_record light, vec3 from, vec3 direction) {
    return is_lamp(light) ? dot(toward(light, from), direction) * end_of_ray(light, from) : 1e30;
}

// Returns whether a box's half width, over its distance from the light, is above `widest`.
bool looks_wide(light_record light, vec3 centre, vec3 half_size, float widest) {
    return length(half_size) * light.position.w > distance(light.position.xyz, centre) * widest;
}

// Returns a light's disc as if it had no size. A lamp's disc stands `end` of the way to it.
disc centre_seen_from(light_record light, vec3 point, float end) {
    vec3 to_light = toward(light, point), z = unit(to_light);
    return disc(axes_around(z), 0, 0, light.position.w / max(dot(to_light, z) * end, 1e-18), 0);
}

// Returns the sine of the angle to a lamp's rim, given its radius over its distance. The disc that fills a ball's
// outline grows without bound as the ball comes near, and would reach around walls that the ball does not. So it is
// capped.
float lamp_sine(float ratio) {
    float tangent = min(ratio * MAX_DISC_RADII, MAX_LAMP_TANGENT);
    return min(ratio, tangent * inversesqrt(1 + tangent * tangent));
}

// Returns the disc that a light covers. disc.glsl places and weights its samples.
disc disc_seen_from(light_record light, vec3 point, float end) {
    disc d = centre_seen_from(light, point, end);
    return widened(d, is_lamp(light) ? lamp_sine(light.radius * d.nearness) : light.radius);
}

// Gives a ball that holds a light's disc, from wherever it is seen. Returns false if no triangle can touch the disc.
bool bound_disc(light_record light, out vec3 centre, out float radius) {
    centre = light.position.xyz;
    radius = light.radius * (MAX_DISC_RADII * 1.01);
    return is_lamp(light) && has_size(light);
}

// Returns whether a triangle may touch that ball. It has the bounds `lo` and `hi`, and its plane is at `height`, all from
// the ball's centre.
bool may_touch_disc(vec3 lo, vec3 hi, float height, float radius) {
    float rounding = max3(max(-lo, hi)) / 262144.0;
    return max(length(max(max(lo, -hi), 0.0)), abs(height)) <= radius + rounding;
}

// Returns whether a triangle may cross a light's disc, and so cut some samples off from its centre.
bool may_be_cut(light_record light, disc d, float end) {
    return is_lamp(light) && d.tangent + 2 * (1 - end) >= light.clearance * d.nearness;
}

#endif
