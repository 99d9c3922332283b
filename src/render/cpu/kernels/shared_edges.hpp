// Embree gives a ray on or just beside a shared edge to both triangles, and glass must count once.
#pragma once

#include "render/cpu/kernels/packets.hpp"

#include <cmath>

namespace glsl {

// Returns a ray's signed distance from an edge, times a positive number. The ends are relative to the ray's
// origin, and swapping them changes only the sign. It rounds as Embree does on a processor with fused
// multiply-adds, so the triangle on the ray's side is always one that Embree reports.
inline float side_of_edge(vec3 from, vec3 to, vec3 direction) {
    vec3 along = to - from, sum = to + from;
    float side = 0;
    for (int i = 2; i >= 0; i--) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        // The fma of glsl.hpp is not fused.
        side = std::fma(std::fma(along[j], sum[k], -(along[k] * sum[j])), direction[i], side);
    }
    return side;
}

// A ray exactly on an edge belongs to the triangle on one side of it, as under a rasteriser's top-left rule.
// This is judged in the world, so that two instances which meet agree.
inline bool owns_edge(const mesh_instance &instance, const mat3 &corners, int opposite, vec3 direction) {
    vec3 start = corners[(opposite + 1) % 3];
    vec3 edge = times(instance.rows, corners[(opposite + 2) % 3] - start);
    float winding = dot(cross(edge, times(instance.rows, corners[opposite] - start)), direction);
    return (dot(edge, cross(direction, vec3(0.5410f, 0.8317f, 0.1249f))) > 0) != (winding > 0);
}

// The triangle must be translucent, and so in a BLAS of its own mesh. `direction` is in the world.
inline bool owns_hit(const cpu_world &world, const RTCFilterFunctionNArguments &a, uint lane, uvec2 id,
                     vec3 direction) {
    // Embree's tolerance and the rounding of its weights are well within this.
    const float beside_edge = 0x1p-20f;
    if (min3(weights_of_hit(a, lane)) > beside_edge)
        return true;
    const mesh_instance &instance = world.instances.at[id.x];
    mat3 corners = positions_of(instance, instance.triangles.at[id.y]);
    vec3 origin(RTCRayN_org_x(a.ray, a.N, lane), RTCRayN_org_y(a.ray, a.N, lane),
                RTCRayN_org_z(a.ray, a.N, lane));
    mat3 seen = corners * world.casters.at[id.x].blas_scale - mat3(origin, origin, origin);
    vec3 sides(0);
    for (int i = 0; i < 3; i++)
        sides[i] = side_of_edge(seen[(i + 1) % 3], seen[(i + 2) % 3], crossing_of(a, lane).direction);
    bool is_inside_positive = sides.x + sides.y + sides.z > 0;
    for (int i = 0; i < 3; i++)
        if (sides[i] == 0 ? !owns_edge(instance, corners, i, direction)
                          : (sides[i] > 0) != is_inside_positive)
            return false;
    return true;
}

} // namespace glsl
