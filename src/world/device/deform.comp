#version 460
#extension GL_GOOGLE_include_directive : require
// Copies meshes' vertices from the application's buffers.
#include "world/batch.glsl"
#include "world/device/arrays.glsl"
#include "world/device/deform.h"

void main() {
    uint vertex;
    deform_job job = const_deform_jobs(push.jobs).at[find_job(vertex)];
    if (vertex >= job.count)
        return;
    uint source = vertex;
    if (!IS_NULL(job.sources))
        source = job.sources.at[vertex];
    vec3 position;
    bool is_valid = load_position(job.from, source, position);
    precise vec3 local = (is_valid ? position : job.centre) - job.origin;
    job.positions.at[vertex] = local;
    if (!IS_NULL(job.from.normals.first))
        job.normals.at[vertex] = load_normal(job.from, source);
}
