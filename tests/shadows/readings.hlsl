#include "gnomon/gnomon.hlsli"

struct pushed {
    uint64_t mask;
    uint width, samples, stride, of_points, first_id, id_step, id_count;
};
[[vk::push_constant]] ConstantBuffer<pushed> push;
[[vk::binding(5)]] RWTexture2D<uint> readings;

void put(uint row, uint word, uint value) {
    readings[uint2(word, row)] = value;
}

// These would not compile if gnomon.hlsli had left its macros behind.
typedef uint2 uvec2;
typedef float3 vec3;
typedef float4 vec4;
#define floatBitsToUint asuint

#include "readings.glsl"

[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    read_row(thread.x);
}
