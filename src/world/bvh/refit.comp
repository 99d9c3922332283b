#version 460
#extension GL_GOOGLE_include_directive : require
// Does one step of refitting a BVH: it either copies the triangles from the vertices, or bounds one level's children.
#include "world/bvh/refit.h"
#include "world/triangle.glsl"

layout(constant_id = 0) const bool BOUNDS_CHILDREN = false;
layout(local_size_x = REFIT_GROUP) in;
PUSH_CONSTANTS(refit_push)

void copy_triangle(uint triangle) {
    uvec3 corners = push.indices.at[push.triangle_ids.at[triangle]];
    vec3 a = push.positions.at[corners.x], b = push.positions.at[corners.y], c = push.positions.at[corners.z];
    vec3 normal = triangle_normal(b - a, c - a);
    push.triangles.at[3 * triangle] = vec4(a, normal.x);
    push.triangles.at[3 * triangle + 1] = vec4(b, normal.y);
    push.triangles.at[3 * triangle + 2] = vec4(c, normal.z);
}

// A triangle is three points and a child two, so one loop bounds either kind of run.
void bound_child(uint child) {
    uint reference = floatBitsToUint(push.nodes.at[2 * child].w);
    vec4s points = push.nodes;
    uint stride = 2;
    if (REFERENCE_IS_LEAF(reference)) {
        points = push.triangles;
        stride = 3;
    }
    uint first = stride * REFERENCE_FIRST(reference);
    vec3 lo = points.at[first].xyz, hi = lo;
    for (uint i = 1; i < stride * REFERENCE_COUNT(reference); i++) {
        lo = min(lo, points.at[first + i].xyz);
        hi = max(hi, points.at[first + i].xyz);
    }
    push.nodes.at[2 * child].xyz = lo;
    push.nodes.at[2 * child + 1].xyz = hi;
}

void main() {
    uint index = flat_invocation();
    if (index < push.count) {
        if (BOUNDS_CHILDREN)
            bound_child(push.first + index);
        else
            copy_triangle(push.first + index);
    }
}
