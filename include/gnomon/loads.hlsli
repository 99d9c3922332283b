// This file is private. It is how gnomon.glsl reaches memory in HLSL, as loads.glsl is in GLSL.
#ifndef GNOMON_LOADS_HLSLI
#define GNOMON_LOADS_HLSLI

#include "layout.h"

#if defined(__SLANG_COMPILER__)
#define GNI_LOAD(type, address, bytes) (*(type *)(address))
#elif defined(GNI_GLSLANG)
// glslang's HLSL has no device addresses. CompileHlsl.cmake turns each read of these into a load from its index.
[[vk::binding(0, 31)]] StructuredBuffer<uint> gni_stand_in_4;
[[vk::binding(1, 31)]] StructuredBuffer<uint64_t> gni_stand_in_8;
[[vk::binding(2, 31)]] StructuredBuffer<uint4> gni_stand_in_16;
#define GNI_LOAD(type, address, bytes) gni_stand_in_##bytes[address]
#else
#define GNI_LOAD(type, address, bytes) vk::RawBufferLoad<type>(address, bytes)
#endif

typedef uint64_t gni_words;

// glslang converts to this type, but cannot cast to it.
uint64_t gni_wide(uint value) {
    return value;
}

uint gni_word_at(uint64_t address, uint index) {
    return GNI_LOAD(uint, address + gni_wide(index) * 4u, 4);
}

uint64_t gni_address_at(uint64_t address, uint index) {
    return GNI_LOAD(uint64_t, address + gni_wide(index) * 8u, 8);
}

uint4 gni_uvec4_at(uint64_t address, uint index) {
    return GNI_LOAD(uint4, address + gni_wide(index) * 16u, 16);
}

gni_array gni_array_at(uint64_t address, uint index) {
    gni_array array = {gni_address_at(address, 2u * index), gni_word_at(address, 4u * index + 2u),
                       gni_word_at(address, 4u * index + 3u)};
    return array;
}

// Compilers differ in how they lay a struct out behind an address. They drop the loads that go unused.
gni_header gni_header_at(uint64_t mask) {
    gni_header header = {gni_array_at(mask, 0u),    gni_array_at(mask, 1u),    gni_array_at(mask, 2u),
                         gni_array_at(mask, 3u),    gni_address_at(mask, 8u),  gni_address_at(mask, 9u),
                         gni_address_at(mask, 10u), gni_address_at(mask, 11u), gni_word_at(mask, 24u),
                         gni_word_at(mask, 25u),    gni_word_at(mask, 26u),    gni_word_at(mask, 27u),
                         gni_word_at(mask, 28u),    gni_word_at(mask, 29u),    gni_word_at(mask, 30u),
                         gni_word_at(mask, 31u),    gni_word_at(mask, 32u),    gni_word_at(mask, 33u),
                         gni_address_at(mask, 17u)};
    return header;
}

#define GNI_WORDS(address) (address)
#define GNI_IS_NULL(address) ((address) == gni_wide(0u))
#define GNI_HEADER gni_header_at
#define GNI_WORD_AT gni_word_at
#define GNI_ADDRESS_AT gni_address_at
#define GNI_UVEC4_AT gni_uvec4_at

#endif
