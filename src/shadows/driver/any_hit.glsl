// The any-hit test of the driver's tracers, for a hit that is not plainly opaque.
#ifndef GNOMON_SHADOWS_DRIVER_ANY_HIT_GLSL
#define GNOMON_SHADOWS_DRIVER_ANY_HIT_GLSL

#include "shadows/tints/channel.glsl"
#include "shadows/tracers/passage.glsl"

#define LIFT_GAP HUGE // A passage with this gap only notes its nearest face, whatever that is made of.

// Returns whether the ray is now blocked.
bool cross_hit(inout passage p, uint instance, uint triangle, vec2 weights, float distance, bool is_back) {
    float opacity = 1;
    if (HAS_ALPHA && p.gap != LIFT_GAP &&
        (INSTANCE(instance).flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0) {
        alpha_record record = INSTANCE(instance).alpha.at[0];
        packed_corners packed = corners_in_mesh(record, triangle);
        opacity = channel_opacity(instance, record, packed, load_alpha_corners(record, packed),
                                  vec3(1 - weights.x - weights.y, weights));
    }
    return cross_face(p, opacity, distance, is_back);
}

#endif
