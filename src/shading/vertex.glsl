// Packs, unpacks and transforms vertex normals.
#ifndef GNOMON_SHADING_VERTEX_GLSL
#define GNOMON_SHADING_VERTEX_GLSL

#include "shading/records.h"

vec2 fold_octahedron(vec2 v, bool is_lower) {
    return is_lower ? (1.0 - abs(v.yx)) * mix(vec2(1), vec2(-1), lessThan(v, vec2(0))) : v;
}

uint pack_normal(vec3 n) {
    float sum = dot(abs(n), vec3(1));
    return sum > 0.0 ? packSnorm2x16(fold_octahedron(n.xy / sum, n.z < 0.0)) : ZERO_NORMAL;
}

vec3 unpack_normal(uint bits) {
    vec2 v = unpackSnorm2x16(bits);
    float z = 1.0 - abs(v.x) - abs(v.y);
    return bits == ZERO_NORMAL ? vec3(0) : normalize(vec3(fold_octahedron(v, z < 0.0), z));
}

// Transforms a normal by the cofactor matrix. Unlike the inverse transpose, it exists for a singular transform too.
vec3 cofactor_times(vec4 rows[3], vec3 v) {
    return vec3(dot(cross(rows[1].xyz, rows[2].xyz), v), dot(cross(rows[2].xyz, rows[0].xyz), v),
                dot(cross(rows[0].xyz, rows[1].xyz), v));
}

#endif
