#include "vertex.glsl"

struct placement {
    mat3x4 rows;
    float seed;
};

layout(buffer_reference, std430) readonly buffer placement_array {
    placement at[];
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer word_array {
    uint at[];
};

layout(push_constant) uniform things_push {
    mat4 clip_from_relative;
    vertex_array vertices;
    placement_array placements;
    word_array leaves;
    uint vertices_per_instance; // It is 0 unless each instance is skinned.
    float seconds, wind;
};
