// Poses a mesh's vertices.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "shading/pose.glsl"

layout(local_size_x = POSE_GROUP) in;
PUSH_CONSTANTS(pose_push)

void main() {
    if (flat_invocation() < push.vertex_count)
        pose_vertex(push, flat_invocation());
}
