// Finds where the rays of a host's point start. The point does not say which triangle it lies on, so the BVH
// is asked.
#include "render/cpu/kernels/packets.hpp"

namespace glsl {

#include "render/cpu/kernels/sums.h"
#include "translated/shadows/sensors/lift.glsl.hpp"

namespace {

struct lift_query {
    const cpu_world *world;
    uint mask;
    vec3 position, normal;
    contacts found;
};

bool clear_triangle(RTCPointQueryFunctionArguments *arguments) {
    lift_query &q = *static_cast<lift_query *>(arguments->userPtr);
    uint index = queried_instance(*q.world, *arguments);
    const mesh_instance &instance = q.world->instances.at[index];
    const caster_record &caster = q.world->casters.at[index];
    if ((caster.mask & q.mask) == 0)
        return false;
    mat3 corners = positions_of(instance, instance.triangles.at[arguments->primID]);
    touch_triangle(q.found, q.position, q.normal, corners, placement_of(*q.world, index),
                   caster.inverse_rows);
    return false;
}

} // namespace

void cpu_lift_point(const cpu_world *world, u32 mask, float placing_size, cpu_point *point) {
    lift_query q = {world, mask, point->position, point->normal, {0, vec3(0), vec3(0)}};
    vec4 scaled = vec4(q.position, (max3(abs(q.position)) + placing_size) * 0x1p-19f) * world->scale;
    if (!is_valid_ray(scaled.xyz(), vec3(1), 0, 0))
        return;
    RTCPointQuery ball = {scaled.x, scaled.y, scaled.z, 0, scaled.w};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_at(world->everything), &ball, &context, clear_triangle, &q);
    point->position += step_off(q.found, point->normal);
}

} // namespace glsl
