// What a ray has crossed so far, where one opaque hit does not settle it. The order of crossings does not matter.
#ifndef GNOMON_SHADOWS_TRACERS_PASSAGE_GLSL
#define GNOMON_SHADOWS_TRACERS_PASSAGE_GLSL

#include "gpu/math.glsl"

struct passage {
    float light; // the share that is left
    // A ray from just inside its mesh may cross one face on its way out. Faces within `gap` of each other count
    // as one. It is negative for any other ray.
    float gap;
    float nearest, farthest;
    bool has_left; // through a back face
};

passage start_passage(float gap) {
    return passage(1.0, gap, HUGE, -HUGE, false);
}

// Returns whether the ray is now blocked.
bool cross_face(inout passage p, float opacity, float distance, bool is_back) {
    if (opacity < 1 || p.gap < 0) {
        p.light *= 1 - opacity;
    } else {
        p.nearest = min(p.nearest, distance);
        p.farthest = max(p.farthest, distance);
        p.has_left = p.has_left || is_back;
        p.light = p.farthest - p.nearest > p.gap ? 0 : p.light;
    }
    return p.light == 0;
}

// A ray from inside must really find its way out: one that has met nothing began behind a wall.
float light_at_end(passage p) {
    return p.gap < 0 || p.has_left ? p.light : 0;
}

// The share of the way to a lamp at which a ray ends, so that a face through the lamp itself does not hide it.
float end_of_ray(vec3 lamp, vec3 to_lamp) {
    return max(1 - (max3(abs(lamp)) / max(max3(abs(to_lamp)), 1e-30) + 1) / 1048576.0, 0.5);
}

#endif
