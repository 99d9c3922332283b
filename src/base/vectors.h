// GLSL's vector types for C, with the same sizes as in a shader's scalar layout.
#ifndef GNOMON_BASE_VECTORS_H
#define GNOMON_BASE_VECTORS_H

#include <stdint.h>

typedef uint32_t u32;
typedef struct vec2 {
    float x, y;
} vec2;
typedef struct vec3 {
    float x, y, z;
} vec3;
typedef struct vec4 {
    float x, y, z, w;
} vec4;
typedef struct uvec2 {
    u32 x, y;
} uvec2;
typedef struct uvec4 {
    u32 x, y, z, w;
} uvec4;
typedef struct ivec3 {
    int32_t x, y, z;
} ivec3;
typedef struct ivec4 {
    int32_t x, y, z, w;
} ivec4;

#endif
