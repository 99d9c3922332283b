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

struct near_query {
    const cpu_world *world;
    uint mask;
    vec3 position;
    float rounding;
    float (*visit)(void *user, const cpu_near_triangle *t);
    void *user;
};

// The box keeps a sliver from reaching far past its sharp corner.
float distance_aside(const triangle_point &p, vec3 position) {
    vec3 first = p.first - position, up = unit(triangle_normal(p.edge1, p.edge2));
    vec3 lo = first + min(min(p.edge1, p.edge2), 0), hi = first + max(max(p.edge1, p.edge2), 0);
    vec3 foot = p.normal * dot(p.normal, first);
    return max(max3(max(lo - foot, foot - hi)),
               max3(vec3(dot(cross(up, unit(p.edge1)), first), dot(cross(unit(p.edge2), up), first),
                         dot(cross(up, unit(p.edge2 - p.edge1)), first + p.edge1))));
}

bool visit_triangle(RTCPointQueryFunctionArguments *arguments) {
    const near_query &q = *static_cast<near_query *>(arguments->userPtr);
    uint index = queried_instance(*q.world, *arguments);
    const mesh_instance &instance = q.world->instances.at[index];
    const caster_record &caster = q.world->casters.at[index];
    if ((caster.mask & q.mask) == 0)
        return false;
    mat3 corners = positions_of(instance, instance.triangles.at[arguments->primID]);
    triangle_point p = near_sensor(q.position, corners, placement_of(*q.world, index), caster.inverse_rows);
    if (p.normal == vec3(0))
        return false;
    cpu_near_triangle t = {index, p.normal, dot(p.normal, q.position - p.first),
                           distance_aside(p, q.position) - max3(p.rounding) * 0x1p-21f,
                           sensor_offset(p, q.position)};
    float radius = (q.visit(q.user, &t) + q.rounding) * q.world->scale;
    if (!(radius < arguments->query->radius))
        return false;
    arguments->query->radius = radius;
    return true;
}

float rounding_at(vec3 position, float placing_size) {
    return (max3(abs(position)) + placing_size) * 0x1p-19f;
}

void query_ball(const cpu_world &world, vec3 centre, float radius, RTCPointQueryFunction visit, void *query) {
    vec4 scaled = vec4(centre, radius) * world.scale;
    if (!is_valid_ray(scaled.xyz(), vec3(1), 0, 0))
        return;
    RTCPointQuery ball = {scaled.x, scaled.y, scaled.z, 0, scaled.w};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_at(world.everything), &ball, &context, visit, query);
}

} // namespace

void cpu_visit_near_triangles(const cpu_world *world, u32 mask, float placing_size, vec3 position,
                              float radius, float (*visit)(void *user, const cpu_near_triangle *t),
                              void *user) {
    near_query q = {world, mask, position, rounding_at(position, placing_size), visit, user};
    query_ball(*world, position, radius + q.rounding, visit_triangle, &q);
}

void cpu_lift_point(const cpu_world *world, u32 mask, float placing_size, cpu_point *point) {
    lift_query q = {world, mask, point->position, point->normal, {0, vec3(0), vec3(0)}};
    query_ball(*world, q.position, rounding_at(q.position, placing_size), clear_triangle, &q);
    point->position += step_off(q.found, point->normal);
}

} // namespace glsl
