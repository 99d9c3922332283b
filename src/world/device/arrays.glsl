// Reads the application's arrays in whole words, so that no 16-bit feature is needed.
#ifndef GNOMON_WORLD_DEVICE_ARRAYS_GLSL
#define GNOMON_WORLD_DEVICE_ARRAYS_GLSL

#include "world/device/arrays.h"

// Returns a channel's bits at the top of a word. An array may span more than 4 GiB.
uint load_channel(device_array array, uint element, uint channel) {
    uvec2 address = uvec2(array.first);
    uint high, low, carry;
    umulExtended(element, array.stride, high, low);
    address.x = uaddCarry(address.x, low, carry);
    address.y += high + carry;
    uint first_bit = 8 * (address.x & 3u) + channel * array.channel_bits;
    uint word = const_words(uvec2(address.x & ~3u, address.y)).at[first_bit / 32];
    return word >> first_bit % 32 << 32 - array.channel_bits;
}

uint load_integer(device_array array, uint element) {
    return load_channel(array, element, 0) >> 32 - array.channel_bits;
}

float load_float(device_array array, uint element, uint channel) {
    uint top = load_channel(array, element, channel), spare = 32 - array.channel_bits;
    if (array.channel_kind == CHANNEL_FLOAT)
        return spare == 0 ? uintBitsToFloat(top) : unpackHalf2x16(top).y;
    if (array.channel_kind == CHANNEL_SNORM)
        return max(float(int(top) >> spare) / float(0x7fffffffu >> spare), -1.0);
    return float(top >> spare) / float(0xffffffffu >> spare);
}

vec3 load_vec3(device_array array, uint element) {
    return vec3(load_float(array, element, 0), load_float(array, element, 1), load_float(array, element, 2));
}

// It compares bits, because a compiler may assume that no float is NaN.
bool are_coordinates(vec3 v) {
    return all(lessThanEqual(floatBitsToUint(v) & 0x7fffffffu, uvec3(floatBitsToUint(1e18))));
}

vec3 or_zero(vec3 v) {
    return are_coordinates(v) ? v : vec3(0);
}

// Returns whether the position is a valid one.
bool load_position(device_vertices vertices, uint vertex, out vec3 position) {
    vec3 stored = load_vec3(vertices.positions, vertex);
    precise vec3 scaled = fma(stored, vertices.scale, vertices.offset);
    position = scaled;
    return are_coordinates(stored) && are_coordinates(scaled);
}

vec3 load_normal(device_vertices vertices, uint vertex) {
    vec3 stored = or_zero(load_vec3(vertices.normals, vertex));
    return vertices.normals.channel_kind == CHANNEL_UNORM ? 2 * stored - 1 : stored;
}

#endif
