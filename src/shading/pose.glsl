// Morphs and then skins a mesh's vertices, as glTF does.
#ifndef GNOMON_SHADING_POSE_GLSL
#define GNOMON_SHADING_POSE_GLSL

#include "shading/pose_records.h"
#include "shading/vertex.glsl"

void morph(pose_push job, uint vertex, inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    for (uint i = 0u; i < job.target_count; i++) {
        float weight = job.target_weights.at[i];
        if (weight == 0.0)
            continue;
        morph_target_record target = job.targets.at[i];
        if (!IS_NULL(target.positions))
            position += weight * target.positions.at[vertex];
        if (!IS_NULL(target.normals))
            normal += weight * target.normals.at[vertex];
        if (!IS_NULL(target.tangents))
            tangent += vec4(weight * target.tangents.at[vertex], 0);
    }
}

void skin(pose_push job, uint vertex, inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    vec4 rows[3] = {vec4(0), vec4(0), vec4(0)};
    for (uint i = vertex * job.influence_count; i < (vertex + 1u) * job.influence_count; i++) {
        float weight = job.joint_weights.at[i];
        if (weight == 0.0)
            continue;
        uint joint = job.joints.at[i / 2u] >> (i % 2u * 16u) & 0xffffu;
        rows[0] += weight * job.joint_rows.at[3u * joint];
        rows[1] += weight * job.joint_rows.at[3u * joint + 1u];
        rows[2] += weight * job.joint_rows.at[3u * joint + 2u];
    }
    float hand = dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz)) < 0.0 ? -1.0 : 1.0;
    position = place_point(rows, position);
    normal = hand * cofactor_times(rows, normal);
    tangent = vec4(times(rows, tangent.xyz), hand * tangent.w);
}

void pose_vertex(pose_push job, uint vertex) {
    vertex_record rest = job.rest_vertices.at[vertex];
    vec3 position = rest.position, normal = unpack_normal(rest.normal);
    vec4 tangent = vec4(0);
    if (!IS_NULL(job.tangents))
        tangent = job.rest_tangents.at[vertex];
    morph(job, vertex, position, normal, tangent);
    if (job.influence_count > 0u)
        skin(job, vertex, position, normal, tangent);

    normal = unit(normal);
    job.vertices.at[vertex] = vertex_record(position, pack_normal(normal));
    if (!IS_NULL(job.normals))
        job.normals.at[vertex] = normal;
    if (!IS_NULL(job.tangents))
        job.tangents.at[vertex] = vec4(unit(tangent.xyz), tangent.w);
}

void morph_value(morph_push job, uint index) {
    float value = job.rest.at[index];
    for (uint i = 0u; i < job.target_count; i++) {
        float weight = job.target_weights.at[i];
        morph_offsets_record offsets = job.targets.at[i];
        if (weight != 0.0 && !IS_NULL(offsets.values))
            value += weight * offsets.values.at[index];
    }
    job.morphed.at[index] = job.is_clamped != 0u ? clamp(value, 0.0, 1.0) : value;
}

#endif
