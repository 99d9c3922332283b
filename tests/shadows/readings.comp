#version 460
#extension GL_GOOGLE_include_directive : require
#include "gnomon/gnomon.glsl"
#include "gnomon/packing.glsl"

layout(local_size_x = 64) in;
layout(binding = 5, r32ui) uniform writeonly uimage2D readings;
layout(push_constant) uniform pushed {
    uvec2 mask;
    uint width, samples, stride, of_points, first_id, id_step, id_count;
} push;

void put(uint row, uint word, uint value) {
    imageStore(readings, ivec2(word, row), uvec4(value));
}

#include "readings.glsl"

void main() {
    read_row(gl_GlobalInvocationID.x);
}
