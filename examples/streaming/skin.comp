// Poses each figure in its stride. A vertex blends between the body and one limb.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(local_size_x = 64) in;

layout(buffer_reference, std430) writeonly buffer skinned_array {
    vertex at[];
};

layout(push_constant) uniform skin_push {
    vertex_array rest;
    skinned_array skinned;
    uint vertex_count;
    float seconds;
};

void main() {
    uint index = gl_GlobalInvocationID.x, figure = gl_GlobalInvocationID.y;
    if (index >= vertex_count)
        return;
    vertex v = rest.at[index];
    vec2 joint = vec2(v.bone <= 2 ? 0.9 : 1.48, 0);
    float swing = (v.bone == 1 || v.bone == 4 ? 0.5 : -0.5) * sin(6 * seconds + 2.4 * figure);
    vec2 swung = joint + mat2(cos(swing), sin(swing), -sin(swing), cos(swing)) * (v.position.yz - joint);
    v.position.yz = mix(v.position.yz, swung, v.weight);
    v.weight = 0; // The wind leaves it alone.
    skinned.at[figure * vertex_count + index] = v;
}
