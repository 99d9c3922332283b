#version 460
#extension GL_GOOGLE_include_directive : require
// Copies a mesh's new vertices from the host's buffer.
#include "world/deform.h"

layout(local_size_x = DEFORM_GROUP) in;
PUSH_CONSTANTS(deform_push)

vec3 load_strided(const_floats values, uint first) {
    return vec3(values.at[first], values.at[first + 1], values.at[first + 2]);
}

void main() {
    uint vertex = flat_invocation();
    if (vertex < push.count) {
        push.positions.at[vertex] = load_strided(push.new_positions, vertex * push.position_stride) - push.origin;
        if (!IS_NULL(push.new_normals))
            push.normals.at[vertex] = load_strided(push.new_normals, vertex * push.normal_stride);
    }
}
