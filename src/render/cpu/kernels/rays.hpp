// Traces lists of rays with Embree. Neighbours in a list share a packet, so they should lie close together.
#pragma once

#include "render/cpu/kernels/columns.hpp"
#include "render/cpu/kernels/formulas.hpp"

namespace glsl {

constexpr uint MOST_RAYS = 4 * TILE_SIDE * TILE_SIDE;

struct hit {
    uvec2 id;    // The instance and its triangle. The instance is 0 for a miss.
    float depth; // In lengths of the ray's direction.
};

constexpr hit NO_HIT = {uvec2(0), INFINITY};

enum class search {
    SOLID, // What a camera sees through all glass.
    LAYER, // The glass that follows `after`.
    DECAL, // A solid part of a blended outline that lies in the wall.
    LIFT,  // Any triangle that casts a shadow, whatever it is made of.
};

struct sight {
    vec3 origin, direction;
    float near, far;
};

// A ray that ends before it starts is not traced.
using sights = columns<sight, MOST_RAYS>;

// A search for a layer or a decal needs these too, with an element for each ray.
struct peeling {
    const hit *walls; // The solid surfaces.
    const hit *after; // The last layer. It is null for a decal and for the first.
};

// Returns how far from the plane of a wall a surface still lies in it. Rounding grows with the distances of
// the eye from the anchor and of the wall from the eye.
FORMULA float slack_of_wall(vec3 origin, float depth) {
    return DECAL_GAP * (depth + max3(abs(origin)));
}

// Finds each ray's nearest hit.
void trace_nearest(const cpu_world &world, search kind, uint count, const sights &rays, peeling peeled,
                   hit *found);

struct shadow_kind {
    uint mask;
    bool reads_alpha; // Without it, every triangle is opaque.
    bool is_coherent;
    uint channel; // Tinted glass passes its share of this one.
};

// A ray with a negative reach is not traced.
using shadow_rays = columns<shadow_ray, MOST_RAYS>;

// Gives the share of the light that is left at the end of each ray, or 0 for one that is not traced. It
// writes whole runs. Returns whether any ray met tinted glass, and sets the elements of `met_tint` of those
// that did, unless that is null. A ray that an opaque triangle stops names it in `blockers`, if that is not
// null and the instances are not shaded.
bool trace_shadows(const cpu_world &world, shadow_kind kind, uint count, const shadow_rays &rays,
                   float *light, uint *met_tint = nullptr, uvec2 *blockers = nullptr);

// Returns the transform from an instance's object space to trace space.
inline std::array<vec4, 3> placement_of(const cpu_world &world, uint instance) {
    std::array<vec4, 3> rows = world.instances.at[instance].rows;
    vec3 origin =
        anchored(world.instances.at[instance].anchor, vec3(rows[0].w, rows[1].w, rows[2].w), world.anchor);
    for (uint i = 0; i < 3; i++)
        rows[i].w = origin[int(i)];
    return rows;
}

inline mat3 positions_of(const mesh_instance &instance, uvec3 corners) {
    const vertex_record *vertices = instance.vertices.at;
    return {vertices[corners.x].position, vertices[corners.y].position, vertices[corners.z].position};
}

} // namespace glsl
