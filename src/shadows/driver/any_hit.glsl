// The any-hit test of the driver's tracers, for a hit that is not plainly opaque.
#ifndef GNOMON_SHADOWS_DRIVER_ANY_HIT_GLSL
#define GNOMON_SHADOWS_DRIVER_ANY_HIT_GLSL

#include "shadows/tints/channel.glsl"
#include "shadows/tracers/passage.glsl"

#define LIFT_GAP HUGE // A passage with this gap only notes its nearest face, whatever that is made of.

// Returns whether the ray is now blocked.
bool cross_hit(inout passage p, uint instance, uint triangle, vec2 weights, float distance, bool is_back) {
    float opacity = 1;
    vec3 all_weights = vec3(1 - weights.x - weights.y, weights);
    if (HAS_ALPHA && p.gap != LIFT_GAP &&
        (INSTANCE(instance).flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0)
        opacity = opacity_of(instance, triangle, all_weights);
    if (HAS_TINTS && p.gap != LIFT_GAP)
        opacity = tinted_opacity(opacity, instance, triangle, all_weights);
    return cross_face(p, opacity, distance, is_back);
}

#endif
