// Morphs and then skins a mesh's vertices, as glTF does.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/resident/pose_push.h"
#include "shading/vertex.glsl"

layout(local_size_x = POSE_GROUP) in;
PUSH_CONSTANTS(pose_push)

void morph(uint vertex, inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    for (uint i = 0u; i < push.target_count; i++) {
        float weight = push.target_weights.at[i];
        if (weight == 0.0)
            continue;
        morph_target_record target = push.targets.at[i];
        if (!IS_NULL(target.positions))
            position += weight * target.positions.at[vertex];
        if (!IS_NULL(target.normals))
            normal += weight * target.normals.at[vertex];
        if (!IS_NULL(target.tangents))
            tangent += weight * target.tangents.at[vertex];
    }
}

void skin(uint vertex, inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    vec4 rows[3] = {vec4(0), vec4(0), vec4(0)};
    for (uint i = vertex * push.influence_count; i < (vertex + 1u) * push.influence_count; i++) {
        float weight = push.joint_weights.at[i];
        if (weight == 0.0)
            continue;
        uint joint = push.joints.at[i / 2u] >> (i % 2u * 16u) & 0xffffu;
        rows[0] += weight * push.joint_rows.at[3u * joint];
        rows[1] += weight * push.joint_rows.at[3u * joint + 1u];
        rows[2] += weight * push.joint_rows.at[3u * joint + 2u];
    }
    float hand = dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz)) < 0.0 ? -1.0 : 1.0;
    position = place_point(rows, position);
    normal = hand * cofactor_times(rows, normal);
    tangent = vec4(times(rows, tangent.xyz), hand * tangent.w);
}

void main() {
    uint vertex = flat_invocation();
    if (vertex >= push.vertex_count)
        return;
    vertex_record rest = push.rest_vertices.at[vertex];
    vec3 position = rest.position, normal = unpack_normal(rest.normal);
    vec4 tangent = vec4(0);
    if (!IS_NULL(push.tangents))
        tangent = push.rest_tangents.at[vertex];
    morph(vertex, position, normal, tangent.xyz);
    if (push.influence_count > 0u)
        skin(vertex, position, normal, tangent);

    normal = unit(normal);
    push.vertices.at[vertex] = vertex_record(position, pack_normal(normal));
    if (!IS_NULL(push.normals))
        push.normals.at[vertex] = normal;
    if (!IS_NULL(push.tangents))
        push.tangents.at[vertex] = vec4(unit(tangent.xyz), tangent.w);
}
