#version 460
#extension GL_GOOGLE_include_directive : require
// One step of deforming a mesh: its vertices, its tree's triangles, or one level of its tree's boxes.
#include "world/deform.h"
#include "world/triangle.glsl"

layout(constant_id = 0) const uint JOB = DEFORM_VERTICES;
layout(local_size_x = DEFORM_GROUP) in;
PUSH_CONSTANTS(deform_push)

vec3 load_strided(const_floats values, uint first) {
    return vec3(values.at[first], values.at[first + 1], values.at[first + 2]);
}

void copy_vertex(uint vertex) {
    push.positions.at[vertex] = load_strided(push.new_positions, vertex * push.position_stride) - push.origin;
    if (!IS_NULL(push.new_normals))
        push.normals.at[vertex] = load_strided(push.new_normals, vertex * push.normal_stride);
}

void place_triangle(uint triangle) {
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
        if (JOB == DEFORM_VERTICES)
            copy_vertex(index);
        else if (JOB == DEFORM_TRIANGLES)
            place_triangle(index);
        else
            bound_child(push.first + index);
    }
}
