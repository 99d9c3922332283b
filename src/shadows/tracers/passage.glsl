// A passage is what a ray has crossed so far. It serves the rays that one opaque hit does not settle: those through
// translucent faces, and those that start inside their mesh. The order of the crossings does not matter.
#ifndef GNOMON_SHADOWS_TRACERS_PASSAGE_GLSL
#define GNOMON_SHADOWS_TRACERS_PASSAGE_GLSL

#include "shadows/surfaces/surface.glsl"

struct passage {
    float light; // the share of the light that is left
    // A ray from just inside its mesh may cross one face on its way out. Faces within `gap` of each other count
    // as one. It is negative for any other ray.
    float gap;
    float nearest, farthest;
    bool has_left; // It has crossed a back face.
};

passage start_passage(float gap) {
    return passage(1.0, gap, HUGE, -HUGE, false);
}

// Starts the passage of a ray from a surface. Only some inputs have detours that lead inside the mesh.
passage start_passage(surface s, bool is_detoured) {
    return start_passage(HAS_INSIDE_RAYS && is_detoured ? length(s.detour) : -1);
}

// This little light is stored as none, so a ray need go no farther. Filtering may round a solid texel to just below 1.
bool is_dark(float light) {
    return light < 1.0 / 1024;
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
    p.light = is_dark(p.light) ? 0 : p.light;
    return p.light == 0;
}

// A ray from inside must really find its way out: one that has met nothing began behind a wall.
float light_at_end(passage p) {
    return p.gap < 0 || p.has_left ? p.light : 0;
}

#endif
