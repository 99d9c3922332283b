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

// A search for a layer or a decal needs this too.
struct peeling {
    hit after;
    float wall,
        slack; // The depth of the solid surface, and how far from its plane a surface still lies in it.
};

// Finds each ray's nearest hit. `peelings` may be null for the other searches.
void trace_nearest(const cpu_world &world, search kind, uint count, const sight *rays,
                   const peeling *peelings, hit *found);

struct shadow_kind {
    uint mask;
    bool reads_alpha; // Without it, every triangle is opaque.
    bool is_coherent;
};

// A ray with a negative reach is not traced.
using shadow_rays = columns<shadow_ray, MOST_RAYS>;

// Gives the share of the light that is left at the end of each ray, or 0 for one that is not traced. It
// writes whole runs.
void trace_shadows(const cpu_world &world, shadow_kind kind, uint count, const shadow_rays &rays,
                   float *light);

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
