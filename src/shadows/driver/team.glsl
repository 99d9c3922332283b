// tracers/tracer.glsl for the driver's tracers. A team is one invocation, which holds one surface.
#ifndef GNOMON_SHADOWS_DRIVER_TEAM_GLSL
#define GNOMON_SHADOWS_DRIVER_TEAM_GLSL

#include "shadows/driver/soft.glsl"
#include "shadows/driver/trace_ray.glsl"
#include "shadows/tracers/tracer.glsl"

uint own_lane() {
    return 0;
}

bool is_first_lane() {
    return true;
}

uint of_first_lane(uint value) {
    return value;
}

bool in_any_lane(bool condition) {
    return condition;
}

uint gather_rays(uint rays) {
    return rays;
}

float trace_lift(bool is_wanted, vec3 origin, vec3 step) {
    passage p = start_passage(LIFT_GAP);
    float length = dot(step, unit(step));
    trace_ray(p, origin, unit(step), length, 0xffu, HAS_ALPHA);
    return p.nearest < length ? p.nearest / length : 1;
}

float trace_hard_light(packet p, light_record light) {
    passage crossed = start_passage(own_surfaces[0], HAS_RAY(p.detoured, 0));
    shadow_ray ray = ray_to_centre(light, origin_of(p, 0));
    return trace_ray(crossed, ray.origin, ray.direction, ray.reach, light.mask, HAS_ALPHA) ? 0 : light_at_end(crossed);
}

uint trace_light(packet p, light_record light, inout uint rays, out float shares[RAYS]) {
    uint spent = 1;
    if (IS_SOFT)
        shares[0] = trace_soft_light(p, light, spent);
    else
        shares[0] = trace_hard_light(p, light);
    rays = spent > 0 ? rays : 0;
    return spent;
}

#endif
