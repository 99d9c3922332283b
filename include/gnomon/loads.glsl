// This file is private. It is how gnomon.glsl reaches memory in GLSL, as loads.hlsli is in HLSL.
#ifndef GNOMON_LOADS_GLSL
#define GNOMON_LOADS_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#include "layout.h"

layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer gni_words {
    uint at[];
};
// An address that differs between lanes is read as a pointer, as lavapipe with 16 lanes cannot make one from a uvec2.
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer gni_addresses {
    gni_words at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer gni_entries {
    uvec4 at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer gni_mask {
    gni_header header;
};

#define GNI_WORDS(address) gni_words(address)
#define GNI_IS_NULL(address) ((address) == uvec2(0u))
#define GNI_HEADER(mask) gni_mask(mask).header
#define GNI_WORD_AT(address, index) gni_words(address).at[index]
#define GNI_ADDRESS_AT(address, index) gni_addresses(address).at[index]
#define GNI_UVEC4_AT(address, index) gni_entries(address).at[index]

#endif
