// Macros that let one header of structs compile as both C and GLSL, in scalar layout. ARRAY declares a buffer
// reference, whose elements a shader reads as `pointer.at[i]`. In C, a POINTER is a device address.
#ifndef GNOMON_GPU_TYPES_H
#define GNOMON_GPU_TYPES_H

#ifdef VULKAN

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require

#define u32 uint
#define STRUCT(name) struct name
#define ASSERT_SIZE(name, bytes)
#define POINTER(name) name
#define ARRAY(name, type, alignment)                                                   \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer name { \
        type at[];                                                                     \
    };
#define CONST_ARRAY(name, type, alignment)                                                               \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) readonly restrict buffer name { \
        type at[];                                                                                       \
    };
// A shader may read what others of the same dispatch have written to such an array.
#define COHERENT_ARRAY(name, type, alignment)                                                   \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) coherent buffer name { \
        type at[];                                                                              \
    };
#define PUSH_CONSTANTS(type)                       \
    layout(push_constant, scalar) uniform pushed { \
        type push;                                 \
    };
#define IS_NULL(pointer) (uvec2(pointer) == uvec2(0))
#define flat_workgroup() (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define flat_invocation() (flat_workgroup() * gl_WorkGroupSize.x + gl_LocalInvocationID.x)

#else

#include "base/vectors.h"

#define STRUCT(name)          \
    typedef struct name name; \
    struct name
#define ASSERT_SIZE(name, bytes) \
    _Static_assert(sizeof(name) == (bytes), #name " has padding that GLSL lacks");
#define POINTER(name) uint64_t
#define ARRAY(name, type, alignment)
#define CONST_ARRAY(name, type, alignment)
#define COHERENT_ARRAY(name, type, alignment)

#endif

// No alignment is below 8, because glslang 12 loads a pointer with the alignment of its target. An element is
// still read with its own alignment.
// clang-format off
CONST_ARRAY(const_floats, float, 8)
CONST_ARRAY(const_words, u32, 8)
CONST_ARRAY(const_vec2s, vec2, 8)
CONST_ARRAY(const_vec3s, vec3, 8)
CONST_ARRAY(const_vec4s, vec4, 16)
CONST_ARRAY(const_uvec2s, uvec2, 8)
CONST_ARRAY(const_uvec3s, uvec3, 8)
CONST_ARRAY(const_uvec4s, uvec4, 16)
ARRAY(floats, float, 8)
ARRAY(words, u32, 8)
ARRAY(vec2s, vec2, 8)
ARRAY(vec3s, vec3, 8)
ARRAY(vec4s, vec4, 16)
ARRAY(uvec2s, uvec2, 8)
ARRAY(uvec4s, uvec4, 16)
COHERENT_ARRAY(coherent_words, u32, 8)
// clang-format on

#endif
