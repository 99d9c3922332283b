// A workgroup that is one full subgroup. Include it first, as it enables extensions.
#ifndef GNOMON_SHADOWS_LANES_GLSL
#define GNOMON_SHADOWS_LANES_GLSL

#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

#include "shadows/frame.glsl"

layout(local_size_x_id = CONSTANT_LANES) in;
#define LANES gl_WorkGroupSize.x
#define LANE gl_SubgroupInvocationID
#define EACH_STEP [[unroll]] for (uint step = 1; step < 128; step *= 2) if (step < LANES)

// By hand, because NVIDIA's driver 580 miscompiles a subgroupMin of integers that it moves into a subroutine, and one
// of floats is this with more tests.
float least(float value) {
    EACH_STEP value = min(value, subgroupShuffleXor(value, step));
    return value;
}

// Half the lanes reduce each end of a range, and then they swap.
vec2 widest(float lo, float hi) {
    bool is_odd = (LANE & 1u) != 0;
    float value = min(is_odd ? -hi : lo, subgroupShuffleXor(is_odd ? lo : -hi, 1));
    EACH_STEP if (step > 1) value = min(value, subgroupShuffleXor(value, step));
    float other = subgroupShuffleXor(value, 1);
    return is_odd ? vec2(other, -value) : vec2(value, -other);
}

// Widens every lane's box to hold all of them.
void merge_boxes(inout vec3 lo, inout vec3 hi) {
    mat2x3 ends = transpose(mat3x2(widest(lo.x, hi.x), widest(lo.y, hi.y), widest(lo.z, hi.z)));
    lo = ends[0];
    hi = ends[1];
}

mat3 of_lane(mat3 m, uint lane) {
    return mat3(subgroupShuffle(m[0], lane), subgroupShuffle(m[1], lane), subgroupShuffle(m[2], lane));
}

// Lets every lane read what the others have written to shared memory.
void share() {
    subgroupBarrier();
}

#endif
