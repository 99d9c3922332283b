// What a pixel's samples show, from a visibility buffer or from the image that FROM_IMAGE_1 or _4 names.
#ifndef GNOMON_VULKAN_SHADE_LAYER_GLSL
#define GNOMON_VULKAN_SHADE_LAYER_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "gpu/types.h"

#include "gnomon/gnomon.glsl"

#include "render/vulkan/shade/shade_push.h"
#include "shading/surface.glsl"

PUSH_CONSTANTS(shade_push)
#define LOOK push.look.at[0]

layout(constant_id = 2) const uint SAMPLES = 4u;
const uint ALL_SAMPLES = (1u << SAMPLES) - 1u;

#if defined(FROM_IMAGE_4)
layout(binding = 0) uniform utexture2DMS visibility_image;
#elif defined(FROM_IMAGE_1)
layout(binding = 0) uniform utexture2D visibility_image;
#endif

uint pixel_number(uvec2 pixel) {
    return pixel.y * push.camera.size.x + pixel.x;
}

uvec2 visible(uvec2 pixel, uint index) {
#if defined(FROM_IMAGE_4) || defined(FROM_IMAGE_1)
    return texelFetch(visibility_image, ivec2(pixel), SAMPLES == 1u ? 0 : int(index)).xy;
#else
    return push.visibility.at[pixel_number(pixel) * SAMPLES + index];
#endif
}

uvec4 surfaces_in(uvec2 pixel) {
    uvec4 surfaces = uvec4(0);
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) surfaces[i] = gn_surface(push.mask, pixel, i);
    return surfaces;
}

// A bit for each sample that shows the same surface as sample `index`.
uint samples_like(uvec4 surfaces, uint index) {
    uvec4 bits = mix(uvec4(0), uvec4(1, 2, 4, 8), equal(surfaces, uvec4(surfaces[index])));
    return (bits.x | bits.y | bits.z | bits.w) & ALL_SAMPLES;
}

// Aims at the middle of the samples that show one triangle, which is inside that triangle as the pixel's centre
// may not be.
camera_ray ray_to(uvec2 pixel, uint samples, uvec2 seen) {
    vec3 sum = vec3(0);
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        bool is_same = visible(pixel, i) == seen;
        sum += is_same && (samples >> i & 1u) != 0u ? vec3(sample_place(SAMPLES, i), 1) : vec3(0);
    }
    return ray_through(push.camera, vec2(pixel) + sum.xy / sum.z);
}

// The visibility of the light that cascades shadow, which the mask calls lit.
float mapped_visibility(uvec2 pixel, uint index) {
    if (LOOK.mapped_light == NO_LIGHT)
        return 1.0;
    return float(LOOK.mapped.at[pixel_number(pixel)] >> 8u * index & 255u) / 255.0;
}

// Once a driver has stopped the loops, each runs only once.
void report_stopped_loops() {
    uint rounds = 0u;
    for (uint bits = push.camera.size.x | 3u; bits != 0u; bits &= bits - 1u)
        rounds++;
    if (rounds < 2u)
        atomicAdd(LOOK.counts.at[0].unfinished_tiles, 1u);
}

#endif
