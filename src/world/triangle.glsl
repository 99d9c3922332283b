// Finds the normal of a triangle, however thin it is.
#ifndef GNOMON_WORLD_TRIANGLE_GLSL
#define GNOMON_WORLD_TRIANGLE_GLSL

#include "gpu/math.glsl"

vec3 high_half(vec3 v) {
    return uintBitsToFloat(floatBitsToUint(v) & 0xfffff000u);
}

// The edges are split into halves of 12 bits, whose products are exact (Dekker 1971), since fma() need not be fused.
vec3 triangle_normal(vec3 edge1, vec3 edge2) {
    precise vec3 high1 = high_half(edge1), high2 = high_half(edge2);
    precise vec3 low1 = edge1 - high1, low2 = edge2 - high2;
    precise vec3 normal = (high1.yzx * high2.zxy - high1.zxy * high2.yzx) +
                          ((high1.yzx * low2.zxy - high1.zxy * low2.yzx) +
                           (low1.yzx * edge2.zxy - low1.zxy * edge2.yzx));
    return unit(normal);
}

#endif
