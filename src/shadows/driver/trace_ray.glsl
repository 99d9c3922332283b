// Traces single rays through the driver's TLASes.
#ifndef GNOMON_SHADOWS_DRIVER_TRACE_RAY_GLSL
#define GNOMON_SHADOWS_DRIVER_TRACE_RAY_GLSL

#include "shadows/driver/any_hit.glsl"
#include "shadows/tracers/cost.glsl"

// Traces one ray through one TLAS. query.comp and pipeline.rgen each define it.
bool is_blocked(inout passage p, uvec2 tlas, uint flags, uint mask, vec3 origin, vec3 direction, vec2 stretch);

// Returns whether the ray is blocked. Without `reads_alpha`, every triangle is opaque.
bool trace_stretch(inout passage p, vec3 origin, vec3 direction, vec2 stretch, uint mask, bool reads_alpha) {
    uint flags = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT |
                 (p.gap >= 0 ? gl_RayFlagsNoOpaqueEXT : reads_alpha ? 0 : gl_RayFlagsOpaqueEXT);
    bool blocked = false;
    count_step();
    for (uint level = 0; level < TOP_LEVELS && !blocked; level++)
        if (WORLD.tops[level].driver_tlas != uvec2(0))
            blocked = is_blocked(p, WORLD.tops[level].driver_tlas, flags, mask, origin, direction, stretch);
    return blocked;
}

bool trace_ray(inout passage p, vec3 origin, vec3 direction, float length, uint mask, bool reads_alpha) {
    return trace_stretch(p, origin, direction, vec2(0, length), mask, reads_alpha);
}

#endif
