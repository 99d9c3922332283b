// GLSL's types and built-in functions for C++, from GLM, and the macros of gpu/types.h. With these, and
// cmake/GlslToCpp.cmake for the spelling, the GPU's formulas compile for the CPU.
#pragma once

#define GLM_FORCE_SWIZZLE
#define GLM_FORCE_INLINE
#ifdef __SANITIZE_ADDRESS__
// UBSan checks each reference where it is bound. Checking it again inside GLM would keep every vector in
// memory, and double the time.
#include <glm/detail/setup.hpp>
#undef GLM_FUNC_DECL
#define GLM_FUNC_DECL __attribute__((no_sanitize("null,alignment,pointer-overflow,object-size")))
#undef GLM_FUNC_QUALIFIER
#define GLM_FUNC_QUALIFIER GLM_FUNC_DECL GLM_INLINE
#endif
#include <glm/glm.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

// A driver inlines every function too. That is what makes passing large structs by value free.
#define FORMULA __attribute__((always_inline)) inline
#define UNROLLED _Pragma("GCC unroll 32")

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define STRUCT(name) struct name
#define ASSERT_SIZE(name, bytes) static_assert(sizeof(name) == (bytes), #name " is not laid out as in C");
#define POINTER(name) name
#define ARRAY(name, type, alignment) \
    struct name {                    \
        type *at;                    \
    };
#define CONST_ARRAY(name, type, alignment) ARRAY(name, const type, alignment)
#define IS_NULL(pointer) ((pointer).at == nullptr)
// NOLINTEND(bugprone-macro-parentheses)

namespace glsl {

using uint = std::uint32_t;
using u32 = std::uint32_t;
using glm::bvec2, glm::bvec4, glm::ivec2, glm::ivec3, glm::uvec2, glm::uvec3, glm::uvec4, glm::vec2,
    glm::vec3, glm::vec4;
using glm::mat2, glm::mat2x3, glm::mat3, glm::mat3x2, glm::mat3x4, glm::mat4;

CONST_ARRAY(const_floats, float, 8)
CONST_ARRAY(const_words, u32, 8)
CONST_ARRAY(const_vec2s, vec2, 8)
CONST_ARRAY(const_vec3s, vec3, 8)
CONST_ARRAY(const_vec4s, vec4, 16)
CONST_ARRAY(const_uvec3s, uvec3, 8)
ARRAY(floats, float, 8)
ARRAY(words, u32, 8)
ARRAY(vec3s, vec3, 8)
ARRAY(vec4s, vec4, 16)

// Argument-dependent lookup finds GLM's functions of vectors, and these are the ones of scalars.
using glm::floatBitsToInt, glm::intBitsToFloat, glm::sign, glm::smoothstep, glm::step;
using std::abs, std::cos, std::exp, std::exp2, std::floor, std::log2, std::pow, std::sin, std::sqrt;

template <typename T, typename... Rest>
FORMULA std::array<T, 1 + sizeof...(Rest)> array_of(T first, Rest... rest) {
    return {first, rest...};
}

// GLSL converts an integer that meets a vector of floats, and GLM does not.
#define CONVERT_INTEGERS(op)                                                               \
    template <int N> FORMULA glm::vec<N, float> operator op(glm::vec<N, float> v, int n) { \
        return v op float(n);                                                              \
    }                                                                                      \
    template <int N> FORMULA glm::vec<N, float> operator op(int n, glm::vec<N, float> v) { \
        return float(n) op v;                                                              \
    }
CONVERT_INTEGERS(*)
CONVERT_INTEGERS(/)

// The rest replace GLM's. A GPU's min and max drop a NaN, and the formulas pass theirs first.
FORMULA float min(float a, float b) {
    return a < b ? a : b;
}

FORMULA float max(float a, float b) {
    return a > b ? a : b;
}

FORMULA float clamp(float x, float least, float most) {
    return min(max(x, least), most);
}

FORMULA uint min(uint a, uint b) {
    return a < b ? a : b;
}

FORMULA uint max(uint a, uint b) {
    return a > b ? a : b;
}

FORMULA int clamp(int x, int least, int most) {
    return glm::clamp(x, least, most);
}

FORMULA float mix(float a, float b, float share) {
    return a * (1 - share) + b * share;
}

FORMULA float inversesqrt(float x) {
    return 1 / sqrt(x);
}

FORMULA float fract(float x) {
    return x - floor(x);
}

// GLSL's need not be fused, and the C library's is slow wherever it cannot be one instruction.
FORMULA float fma(float a, float b, float c) {
    return a * b + c;
}

FORMULA vec3 fma(vec3 a, vec3 b, vec3 c) {
    return a * b + c;
}

FORMULA int bitCount(uint bits) {
    return __builtin_popcount(bits);
}

FORMULA int findLSB(uint bits) {
    return bits == 0 ? -1 : __builtin_ctz(bits);
}

// GLM's go through pointers to functions, or loops that the compiler keeps in memory.
#define ON_VEC2(f) vec2(f(x), f(y))
#define ON_VEC3(f) vec3(f(x), f(y), f(z))
#define ON_VEC4(f) vec4(f(x), f(y), f(z), f(w))
#define MIN_OF(c) min(a.c, b.c)
#define MAX_OF(c) max(a.c, b.c)
#define ABS_OF(c) abs(a.c)
#define FLOOR_OF(c) floor(a.c)
#define BY_COMPONENTS(vec, on)                          \
    FORMULA vec min(vec a, vec b) {                     \
        return on(MIN_OF);                              \
    }                                                   \
    FORMULA vec max(vec a, vec b) {                     \
        return on(MAX_OF);                              \
    }                                                   \
    FORMULA vec min(vec a, float b) {                   \
        return min(a, vec(b));                          \
    }                                                   \
    FORMULA vec max(vec a, float b) {                   \
        return max(a, vec(b));                          \
    }                                                   \
    FORMULA vec clamp(vec a, float least, float most) { \
        return min(max(a, least), most);                \
    }                                                   \
    FORMULA vec abs(vec a) {                            \
        return on(ABS_OF);                              \
    }                                                   \
    FORMULA vec floor(vec a) {                          \
        return on(FLOOR_OF);                            \
    }                                                   \
    FORMULA vec fract(vec a) {                          \
        return a - floor(a);                            \
    }
BY_COMPONENTS(vec2, ON_VEC2)
BY_COMPONENTS(vec3, ON_VEC3)
BY_COMPONENTS(vec4, ON_VEC4)

FORMULA glm::bvec3 greaterThan(vec3 a, vec3 b) {
    return {a.x > b.x, a.y > b.y, a.z > b.z};
}

FORMULA glm::bvec3 greaterThanEqual(vec3 a, vec3 b) {
    return {a.x >= b.x, a.y >= b.y, a.z >= b.z};
}

FORMULA vec3 mix(vec3 a, vec3 b, glm::bvec3 takes_b) {
    return {takes_b.x ? b.x : a.x, takes_b.y ? b.y : a.y, takes_b.z ? b.z : a.z};
}

// These have no branches, which would keep a loop from being vectorised.
FORMULA bool all(bvec2 v) {
    return (uint(v.x) & uint(v.y)) != 0;
}

FORMULA bool all(glm::bvec3 v) {
    return (uint(v.x) & uint(v.y) & uint(v.z)) != 0;
}

FORMULA bool operator==(vec3 a, vec3 b) {
    return all(glm::bvec3(a.x == b.x, a.y == b.y, a.z == b.z));
}

// GLM's call round(), which no compiler vectorises. They are not templates, so these need other names.
#define packSnorm2x16 pack_snorm_2x16
#define packUnorm4x8 pack_unorm_4x8

FORMULA uint to_steps(float value, float steps) {
    return uint(int(value * steps + std::copysign(0.5f, value)));
}

FORMULA uint packSnorm2x16(vec2 v) {
    v = clamp(v, -1, 1);
    return (to_steps(v.x, 32767) & 0xffffu) | to_steps(v.y, 32767) << 16;
}

FORMULA uint packUnorm4x8(vec4 v) {
    v = clamp(v, 0, 1);
    return to_steps(v.x, 255) | to_steps(v.y, 255) << 8 | to_steps(v.z, 255) << 16 | to_steps(v.w, 255) << 24;
}

FORMULA vec2 unpackSnorm2x16(uint bits) {
    return max(vec2(std::int16_t(bits), std::int16_t(bits >> 16)) * (1.0f / 32767), -1);
}

using glm::unpackUnorm4x8;

// GLM's break the rules of aliasing.
template <typename To, typename From> FORMULA To same_bits(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

FORMULA uint floatBitsToUint(float x) {
    return same_bits<uint>(x);
}

FORMULA uvec3 floatBitsToUint(vec3 v) {
    return {floatBitsToUint(v.x), floatBitsToUint(v.y), floatBitsToUint(v.z)};
}

FORMULA vec3 uintBitsToFloat(uvec3 v) {
    return {same_bits<float>(v.x), same_bits<float>(v.y), same_bits<float>(v.z)};
}

} // namespace glsl
