// sensors/trace.glsl for the driver's tracers.
#ifndef GNOMON_SHADOWS_DRIVER_SENSORS_GLSL
#define GNOMON_SHADOWS_DRIVER_SENSORS_GLSL

#include "shadows/driver/sum.glsl"
#include "shadows/sensors/trace.glsl"

uvec2 aim_sheaf(uint index) {
    aim_parallel_rays(SENSORS.directions.at[index].xyz);
    return uvec2(index, 1);
}

void trace_sheaf(vec3 origin, uint rays, out float lights[RAYS]) {
    passage p = start_passage(-1);
    lights[0] = trace_ray(p, origin, own_direction, ENDLESS_REACH, SENSORS.mask, HAS_ALPHA) ? 0 : p.light;
}

uint sum_of_lanes(uint value) {
    return value;
}

#endif
