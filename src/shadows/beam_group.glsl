// Which rays share a beam, and the beam around them.
#ifndef GNOMON_SHADOWS_BEAM_GROUP_GLSL
#define GNOMON_SHADOWS_BEAM_GROUP_GLSL

#include "shadows/rays.glsl"
#include "shadows/walk.glsl"

vec3 turned(vec3 v, uint axis) {
    return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v;
}

uint longest_axis(vec3 size) {
    return size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
}

// Halves a set of rays until their origins lie close together, as seen both from the camera and from the light.
// That keeps the beam thin across a step in depth, and its arithmetic within the origins' offsets. `widest` is the
// greatest half width, over the distance to a lamp.
void narrow_group(inout uint group, light_record light, float widest, out vec3 centre, out vec3 half_size) {
    bool is_narrow;
    do {
        vec3 lo = vec3(HUGE), hi = vec3(-HUGE);
        EACH_RAY {
            lo = HAS_RAY(group, k) ? min(lo, ray_origins[k]) : lo;
            hi = HAS_RAY(group, k) ? max(hi, ray_origins[k]) : hi;
        }
        lo = least(lo);
        hi = greatest(hi);
        centre = (lo + hi) / 2;
        half_size = max(hi - centre, centre - lo);
        float limit = CAMERA.spread * (IS_ORTHOGRAPHIC ? CAMERA.reach : max3(abs(centre - CAMERA.eye)));
        if (light.place.w != 0)
            limit = min(limit, max3(abs(light.place.xyz - centre)) * widest);
        is_narrow = !(max3(half_size) > limit);
        if (!is_narrow) {
            uint axis = longest_axis(half_size);
            float middle = turned(centre, axis).z, lowest = turned(lo, axis).z;
            EACH_RAY {
                float coordinate = turned(ray_origins[k], axis).z;
                group &= ~(uint(coordinate >= middle && coordinate > lowest) << k);
            }
        }
    } while (!is_narrow);
}

// A sun's beam ends past the world's bounds.
beam beam_to(light_record light, vec3 centre, vec3 half_size) {
    float length = max3(max(abs(WORLD.lo - centre), abs(WORLD.hi - centre)) + half_size) * 2;
    return light.place.w != 0 ? beam(centre, half_size, light.place.xyz - centre, vec3(0))
                              : beam(centre, half_size, light.place.xyz * length, half_size);
}

#endif
