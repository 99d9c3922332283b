// sums/trace.glsl for the driver's tracers.
#ifndef GNOMON_SHADOWS_DRIVER_SUM_GLSL
#define GNOMON_SHADOWS_DRIVER_SUM_GLSL

#include "shadows/driver/team.glsl"
#include "shadows/sums/trace.glsl"

uint start_parallel_rays(uint rays) {
    return rays;
}

vec3 own_direction;

void aim_parallel_rays(vec3 direction) {
    own_direction = direction;
}

void trace_parallel_rays(uint rays, vec2 stretch, out float lights[RAYS]) {
    passage p = start_passage(-1);
    lights[0] = trace_stretch(p, own_surfaces[0].origin, own_direction, stretch, SUM.mask, HAS_ALPHA) ? 0 : p.light;
}

#endif
