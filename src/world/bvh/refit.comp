#version 460
#extension GL_GOOGLE_include_directive : require
// Does one step of refitting BVHs: it either copies the triangles from the vertices, or bounds one level's children.
#include "world/batch.glsl"
#include "world/bvh/refit.h"
#include "world/triangle.glsl"

layout(constant_id = 0) const bool BOUNDS_CHILDREN = false;

void copy_triangle(refit_job job, uint triangle) {
    uvec3 corners = job.indices.at[job.triangle_ids.at[triangle]];
    vec3 a = job.positions.at[corners.x], b = job.positions.at[corners.y], c = job.positions.at[corners.z];
    vec3 normal = triangle_normal(b - a, c - a);
    job.triangles.at[3 * triangle] = vec4(a, normal.x);
    job.triangles.at[3 * triangle + 1] = vec4(b, normal.y);
    job.triangles.at[3 * triangle + 2] = vec4(c, normal.z);
}

// A triangle is three points and a child two, so one loop bounds either kind of run.
void bound_child(refit_job job, uint child) {
    uint reference = floatBitsToUint(job.nodes.at[2 * child].w);
    vec4s points = job.nodes;
    uint stride = 2;
    if (REFERENCE_IS_LEAF(reference)) {
        points = job.triangles;
        stride = 3;
    }
    uint first = stride * REFERENCE_FIRST(reference);
    vec3 lo = points.at[first].xyz, hi = lo;
    for (uint i = 1; i < stride * REFERENCE_COUNT(reference); i++) {
        lo = min(lo, points.at[first + i].xyz);
        hi = max(hi, points.at[first + i].xyz);
    }
    job.nodes.at[2 * child].xyz = lo;
    job.nodes.at[2 * child + 1].xyz = hi;
}

void main() {
    uint index;
    refit_job job = const_refit_jobs(push.jobs).at[find_job(index)];
    if (index < job.count) {
        if (BOUNDS_CHILDREN)
            bound_child(job, job.first + index);
        else
            copy_triangle(job, job.first + index);
    }
}
