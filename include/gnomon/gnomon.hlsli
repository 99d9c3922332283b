// Gives HLSL and Slang all that gnomon.glsl, normals.glsl and packing.glsl have, by compiling those very files. They
// are the reference: read uvec2 as uint2, and vec3 as float3. `mask` is gn_get_mask() as a uint64_t, so a shader that
// reads it needs the device's shaderInt64 feature.
//
// Compile to SPIR-V for Vulkan 1.2 or later, with dxc, with slangc, or with glslang through gnomon_compile_hlsl in
// CMake. Include this before any macros of your own that have GLSL's names. It leaves none of its own behind.
#ifndef GNOMON_HLSLI
#define GNOMON_HLSLI

#include "loads.hlsli"

uint gni_pack_unorm4x8(float4 v) {
    uint4 bytes = uint4(round(saturate(v) * 255.0));
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

float2 gni_unpack_snorm2x16(uint word) {
    return max(float2(float(int(word << 16) >> 16), float(int(word) >> 16)) / 32767.0, -1.0);
}

#define vec2 float2
#define vec3 float3
#define vec4 float4
#define uvec2 uint2
#define uvec4 uint4
#define bitCount countbits
#define findLSB firstbitlow
#define lessThan(a, b) ((a) < (b))
#define packUnorm4x8 gni_pack_unorm4x8
#define uintBitsToFloat asfloat
#define unpackSnorm2x16 gni_unpack_snorm2x16

#include "gnomon.glsl"
#include "packing.glsl"

#undef vec2
#undef vec3
#undef vec4
#undef uvec2
#undef uvec4
#undef bitCount
#undef findLSB
#undef lessThan
#undef packUnorm4x8
#undef uintBitsToFloat
#undef unpackSnorm2x16

#endif
