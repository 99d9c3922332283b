// A triangle that has blocked one ray will often block the next, and testing it costs far less than a walk of
// the BVH (Haines and Greenberg 1986). The test passes only rays that are well inside the triangle, which
// Embree would find blocked too. So what has been remembered changes no result.
#pragma once

#include "render/cpu/kernels/rays.hpp"

namespace glsl {

// A few triangles, each an instance and its number there.
struct blocker_list {
    uint count;
    std::array<uvec2, 4> ids;
};

// A full list stays as it is.
FORMULA void add_blocker(blocker_list &list, uvec2 id) {
    for (uint i = 0; i < list.count; i++)
        if (list.ids[i] == id)
            return;
    if (list.count < list.ids.size())
        list.ids[list.count++] = id;
}

// The directions in which a triangle lies from one origin.
struct wedge {
    std::array<vec3, 3> sides; // They are the inward normals of the planes through its edges.
    float margin;
};

FORMULA int is_within(const wedge &w, vec3 direction) {
    return int(min(dot(w.sides[0], direction), min(dot(w.sides[1], direction), dot(w.sides[2], direction))) >
               w.margin);
}

inline wedge wedge_of(const cpu_world &world, uvec2 id, vec3 origin) {
    // This is 32 times the bound on rounding that a ray's origin keeps.
    const float slack = 0x1p-16f;
    const mesh_instance &instance = world.instances.at[id.x];
    std::array<vec4, 3> rows = placement_of(world, id.x);
    mat3 own = positions_of(instance, instance.triangles.at[id.y]);
    vec3 rounding = abs_times(rows, max(abs(own[0]), max(abs(own[1]), abs(own[2])))) +
                    abs(vec3(rows[0].w, rows[1].w, rows[2].w)) + abs(origin);
    // In this unit no product overflows, and no corner is off by more than the slack.
    float scale = 1 / max3(rounding);
    vec3 first = (place_point(rows, own[0]) - origin) * scale;
    vec3 edge1 = times(rows, own[1] - own[0]) * scale, edge2 = times(rows, own[2] - own[0]) * scale;
    float volume = dot(first, cross(edge1, edge2)), longest = max3(max(abs(edge1), abs(edge2)));
    float side = volume > 0 ? 1 : -1;
    // Rounding could put an origin that is near the triangle's plane on its other side.
    bool is_clear = abs(volume) > slack * longest * longest;
    return {
        {cross(first, edge1) * side, cross(first + edge1, edge2 - edge1) * side, cross(edge2, first) * side},
        is_clear ? slack * longest : INFINITY};
}

// Keeps the wedges that one origin has needed.
class wedge_cache {
  public:
    wedge_cache(const cpu_world &world, vec3 origin) : world(world), origin(origin) {
        ids.fill(uvec2(0));
    }

    const wedge &operator[](uvec2 id) {
        uint slot = (id.x * 0x9e3779b1u + id.y * 0x85ebca6bu) >> (32 - SLOT_BITS);
        if (ids[slot] != id) {
            ids[slot] = id;
            wedges[slot] = wedge_of(world, id, origin);
        }
        return wedges[slot];
    }

  private:
    static constexpr uint SLOT_BITS = 6;

    const cpu_world &world;
    vec3 origin;
    std::array<uvec2, 1u << SLOT_BITS> ids;
    std::array<wedge, 1u << SLOT_BITS> wedges;
};

} // namespace glsl
