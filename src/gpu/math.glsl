// Small functions that many shaders use. A transform is three rows, with the translation in the last column.
#ifndef GNOMON_GPU_MATH_GLSL
#define GNOMON_GPU_MATH_GLSL

#include "gpu/types.h"

#define PI 3.14159265
#define HUGE 3e38
#define SOLID_ALPHA (1023.0 / 1024.0) // From this alpha up, a blended surface hides what is behind it.

float max3(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

float min3(vec3 v) {
    return min(v.x, min(v.y, v.z));
}

// Maps a float to an integer that sorts the same way, for atomicMin and atomicMax.
int ordered(float value) {
    int bits = floatBitsToInt(value);
    return bits ^ (bits >> 31 & 0x7fffffff);
}

float unordered(int bits) {
    return intBitsToFloat(bits ^ (bits >> 31 & 0x7fffffff));
}

// Normalises a vector. It is scaled first, so that its square neither overflows nor underflows. Zero stays zero.
vec3 unit(vec3 v) {
    v *= 1.0 / max(max3(abs(v)), 1e-37);
    return v * inversesqrt(max(dot(v, v), 0.5));
}

vec3 times(vec4 rows[3], vec3 v) {
    return vec3(dot(rows[0].xyz, v), dot(rows[1].xyz, v), dot(rows[2].xyz, v));
}

vec3 abs_times(vec4 rows[3], vec3 v) {
    return vec3(dot(abs(rows[0].xyz), v), dot(abs(rows[1].xyz), v), dot(abs(rows[2].xyz), v));
}

vec3 transpose_times(vec4 rows[3], vec3 v) {
    return rows[0].xyz * v.x + rows[1].xyz * v.y + rows[2].xyz * v.z;
}

// A vertex goes through exactly these operations wherever it is placed, so triangles that share it stay joined.
vec3 place_point(vec4 rows[3], vec3 p) {
    precise vec3 placed = vec3(fma(rows[0].x, p.x, fma(rows[0].y, p.y, fma(rows[0].z, p.z, rows[0].w))),
                               fma(rows[1].x, p.x, fma(rows[1].y, p.y, fma(rows[1].z, p.z, rows[1].w))),
                               fma(rows[2].x, p.x, fma(rows[2].y, p.y, fma(rows[2].z, p.z, rows[2].w))));
    return placed;
}

// Returns the index of the set bit that has `before` others below it.
uint nth_bit(uint bits, uint before) {
    uint index = 0u;
    [[unroll]] for (uint step = 16u; step > 0u; step /= 2u)
        index += uint(bitCount(bits & ((1u << (index + step)) - 1u))) <= before ? step : 0u;
    return index;
}

// Returns Vulkan's standard location of a sample in its pixel, for 1 or 4 samples.
vec2 sample_place(uint samples, uint index) {
    uvec2 eighths = uvec2(0x5173u, 0x7531u) >> (4u * index) & 7u;
    return samples == 1u ? vec2(0.5) : vec2(eighths) / 8.0;
}

// Decodes a Morton index in a tile of 16 x 16 pixels, so any aligned run of a power of two pixels is compact.
uvec2 pixel_in_tile(uint index) {
    return uvec2((index & 1u) | (index >> 1 & 2u) | (index >> 2 & 4u) | (index >> 3 & 8u),
                 (index >> 1 & 1u) | (index >> 2 & 2u) | (index >> 3 & 4u) | (index >> 4 & 8u));
}

#endif
