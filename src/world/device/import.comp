#version 460
#extension GL_GOOGLE_include_directive : require
// Copies new meshes' indices and alpha corners from the application's buffers. A triangle that is not valid shrinks to
// the first vertex, so nothing after this kernel meets a bad index.
#include "world/batch.glsl"
#include "world/device/arrays.glsl"
#include "world/device/import.h"

uvec3 load_triangle(import_job job, uint triangle) {
    uvec3 vertices = 3 * triangle + (job.reverses_winding != 0 ? uvec3(0, 2, 1) : uvec3(0, 1, 2));
    if (!IS_NULL(job.from_indices.first))
        [[unroll]] for (int i = 0; i < 3; i++)
            vertices[i] = load_integer(job.from_indices, vertices[i]);
    if (any(greaterThanEqual(vertices, uvec3(job.vertex_count))))
        return uvec3(0);
    bool is_valid = true;
    vec3 position;
    if (job.checks_positions != 0)
        [[unroll]] for (int i = 0; i < 3; i++)
            is_valid = load_position(job.vertices, vertices[i], position) && is_valid;
    return is_valid ? vertices : uvec3(0);
}

void main() {
    uint triangle;
    import_job job = const_import_jobs(push.jobs).at[find_job(triangle)];
    if (triangle >= job.triangle_count)
        return;
    uvec3 vertices = load_triangle(job, triangle);
    uint first = triangle * job.corner_stride, end = first + job.corner_stride;
    vec3 alphas = vec3(0);
    mat3 tints = mat3(0);
    [[unroll]] for (uint i = 0; i < 3; i++) {
        uint corner = 3 * triangle + i, vertex = vertices[i];
        job.indices.at[corner] = IS_NULL(job.sources) ? vertex : corner;
        if (!IS_NULL(job.sources))
            job.sources.at[corner] = vertex;
        if (!IS_NULL(job.from_uvs.first))
            job.corners.at[first + i] =
                or_zero(vec3(load_float(job.from_uvs, vertex, 0), load_float(job.from_uvs, vertex, 1), 0)).xy;
        if (!IS_NULL(job.from_alphas.first))
            alphas[i] = load_float(job.from_alphas, vertex, 0);
        if (!IS_NULL(job.from_tints.first))
            [[unroll]] for (uint channel = 0; channel < 3; channel++)
                tints[i][channel] = load_float(job.from_tints, vertex, channel);
    }
    if (!IS_NULL(job.from_tints.first)) {
        uint at = first + (IS_NULL(job.from_uvs.first) ? 0 : 3);
        tints = mat3(or_zero(tints[0]), or_zero(tints[1]), or_zero(tints[2]));
        [[unroll]] for (uint i = 0; i < 9; i += 2)
            job.corners.at[at + i / 2] = vec2(tints[i / 3][i % 3], tints[(i + 1) / 3 % 3][(i + 1) % 3]);
    }
    if (!IS_NULL(job.from_alphas.first)) {
        alphas = or_zero(alphas);
        job.corners.at[end - 2] = alphas.xy;
        job.corners.at[end - 1] = vec2(alphas.z, 0);
    }
}
