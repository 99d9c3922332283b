// Finds where the rays of a host's point start. The point does not say which triangle it lies on, so the BVH
// is asked.
#include "render/cpu/kernels/packets.hpp"

namespace glsl {

#include "render/cpu/kernels/sums.h"

namespace {

struct lift_query {
    const cpu_world *world;
    uint mask;
    vec3 position;
    float lift;
};

bool clear_triangle(RTCPointQueryFunctionArguments *arguments) {
    lift_query &q = *static_cast<lift_query *>(arguments->userPtr);
    uint index = queried_instance(*q.world, *arguments);
    const mesh_instance &instance = q.world->instances.at[index];
    const caster_record &caster = q.world->casters.at[index];
    if ((caster.mask & q.mask) == 0)
        return false;
    std::array<vec4, 3> rows = placement_of(*q.world, index);
    uvec3 corners = instance.triangles.at[arguments->primID];
    triangle_point p = on_triangle(corners, positions_of(instance, corners), rows, caster.inverse_rows,
                                   abs(vec3(rows[0].w, rows[1].w, rows[2].w)) + abs(q.position));
    p.from_eye = p.to_camera = vec3(0);
    float offset = dot(ray_origin(p, vec3(0), max3(abs(q.position)), 0), p.normal);
    vec3 first = p.first - q.position, lo = first + min(min(p.edge1, p.edge2), 0),
         hi = first + max(max(p.edge1, p.edge2), 0);
    // The point may lie as far behind the triangle as its rays must start in front.
    if (max3(max(lo, -hi)) <= offset && abs(dot(p.normal, first)) <= offset)
        q.lift = max(q.lift, 2 * offset);
    return false;
}

} // namespace

void cpu_lift_point(const cpu_world *world, u32 mask, float placing_size, cpu_point *point) {
    lift_query q = {world, mask, point->position, 0};
    vec4 scaled = vec4(q.position, (max3(abs(q.position)) + placing_size) * 0x1p-19f) * world->scale;
    if (!is_valid_ray(scaled.xyz(), vec3(1), 0, 0))
        return;
    RTCPointQuery ball = {scaled.x, scaled.y, scaled.z, 0, scaled.w};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_at(world->everything), &ball, &context, clear_triangle, &q);
    point->position += point->normal * q.lift;
}

} // namespace glsl
