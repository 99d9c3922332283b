// Applies morph targets to an attribute that skinning leaves alone.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "shading/pose.glsl"

layout(local_size_x = POSE_GROUP) in;
PUSH_CONSTANTS(morph_push)

void main() {
    if (flat_invocation() < push.value_count)
        morph_value(push, flat_invocation());
}
