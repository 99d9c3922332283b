// The mask by the driver's tracers: an invocation for each surface. The file that includes this one gives it
// is_blocked(), which traces one ray through one top level.
#include "shadows/tracers/packet.glsl"

#define LANES 1u
#define LANE 0u
#define ANY(condition) (condition)

// Without `reads_alpha`, every triangle is opaque.
bool trace_ray(inout passage p, vec3 origin, vec3 direction, float length, uint mask, bool reads_alpha) {
    uint flags = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT |
                 (p.gap >= 0 ? gl_RayFlagsNoOpaqueEXT : reads_alpha ? 0 : gl_RayFlagsOpaqueEXT);
    bool blocked = false;
    cost++;
    for (uint level = 0; level < TOP_LEVELS && !blocked; level++)
        if (WORLD.tops[level].structure != uvec2(0))
            blocked = is_blocked(p, WORLD.tops[level].structure, flags, mask, origin, direction, length);
    return blocked;
}

uint trace_to_light(uint rays, light_record light) {
    vec3 to_light = toward(light, origin_of(0)), direction = unit(to_light);
    float length = light.place.w != 0 ? dot(to_light, direction) * end_of_ray(light.place.xyz, to_light) : 1e30;
    return uint(trace_ray(passages[0], origin_of(0), direction, length, light.mask, HAS_ALPHA));
}

float trace_lift(bool is_wanted, vec3 origin, vec3 step) {
    passage p = start_passage(LIFT_GAP);
    float length = dot(step, unit(step));
    trace_ray(p, origin, unit(step), length, 0xffu, HAS_ALPHA);
    return p.nearest < length ? p.nearest / length : 1;
}

void store_bits(uvec2 place, uint lit) {
    if (lit != 0)
        atomicOr(words(FRAME.header.answers).at[place.x], 1u << place.y);
}

#include "shadows/tracers/fill.glsl"
#ifdef SOFT
#include "shadows/driver/soft.glsl"
#else
#include "shadows/tracers/answer_hard.glsl"
#endif

// In the second round a job is one surface, and each light has an invocation.
void run_invocation(uint index) {
    job j;
    uint piece, lane = index % DRIVER_PACKET;
    bool has_job = read_job(index / DRIVER_PACKET, LIMITS_LOOPS, j, piece);
    if (LIMITS_LOOPS && push.round > 0) {
        uint entry = piece * DRIVER_PACKET + lane;
        has_job = has_job && entry >= j.entry && entry < FRAME.header.entry_count;
        j.entry = entry;
    } else {
        has_job = has_job && lane < j.count;
        j = job(j.first + lane, 1, 0);
    }
    if (has_job)
        fill_mask(j);
}
