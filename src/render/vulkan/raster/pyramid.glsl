// Addresses the levels of the depth pyramid, which lie one after another in a buffer.
#ifndef GNOMON_VULKAN_RASTER_PYRAMID_GLSL
#define GNOMON_VULKAN_RASTER_PYRAMID_GLSL

#include "render/vulkan/raster/draw_push.h"

uvec2 level_size(uvec2 pixels, uint level) {
    return ((pixels - 1u) >> (PYRAMID_SHIFT + level)) + 1u;
}

uint level_start(uvec2 pixels, uint level) {
    uint start = 0u;
    for (uint i = 0u; i < level; i++)
        start += level_size(pixels, i).x * level_size(pixels, i).y;
    return start;
}

#endif
