// Builds one level of the depth pyramid. Depth is reversed, so the farthest is the least.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require

#include "shading/camera.glsl"
#include "render/vulkan/raster/pyramid.glsl"

layout(local_size_x = CULL_GROUP) in;
PUSH_CONSTANTS(draw_push)

#if SAMPLES == 1
layout(binding = 0) uniform texture2D depths;
#else
layout(binding = 0) uniform texture2DMS depths;
#endif

float farthest_in_pixels(uvec2 cell) {
    const uint side = 1u << PYRAMID_SHIFT;
    float farthest = 1.0;
    for (uint i = 0u; i < side * side; i++) {
        ivec2 pixel = ivec2(min(cell * side + uvec2(i % side, i / side), size_of(push.camera) - 1u));
        for (int index = 0; index < SAMPLES; index++)
            farthest = min(farthest, texelFetch(depths, pixel, index).x);
    }
    return farthest;
}

float farthest_in_cells(uvec2 cell, uint level) {
    uvec2 size = level_size(size_of(push.camera), level);
    uint start = level_start(size_of(push.camera), level);
    float farthest = 1.0;
    for (uint i = 0u; i < 4u; i++) {
        uvec2 below = min(2u * cell + uvec2(i % 2u, i / 2u), size - 1u);
        farthest = min(farthest, push.pyramid.at[start + below.y * size.x + below.x]);
    }
    return farthest;
}

void main() {
    uint level = STEP_OF(push.work);
    uvec2 size = level_size(size_of(push.camera), level);
    uint index = flat_invocation();
    if (index >= size.x * size.y)
        return;
    uvec2 cell = uvec2(index % size.x, index / size.x);
    push.pyramid.at[level_start(size_of(push.camera), level) + index] =
        level == 0u ? farthest_in_pixels(cell) : farthest_in_cells(cell, level - 1u);
}
