// Reads what a layer shows at each sample. Visibility comes from a buffer, unless FROM_IMAGE_1 or FROM_IMAGE_4 is
// defined. Then it comes from the rasteriser's image, which has that many samples.
#ifndef GNOMON_VULKAN_SHADE_LAYER_GLSL
#define GNOMON_VULKAN_SHADE_LAYER_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "gpu/types.h"

#include "gnomon/gnomon.glsl"
#include "gnomon/packing.glsl"

#include "render/vulkan/shade/shade_push.h"
#include "shading/material.glsl"

layout(constant_id = SPEC_SAMPLES) const uint SAMPLES = 4u;
layout(constant_id = SPEC_HAS_TEXTURES) const bool HAS_TEXTURES = true;
layout(constant_id = SPEC_HAS_NORMAL_MAPS) const bool HAS_NORMAL_MAPS = true;
const uint ALL_SAMPLES = (1u << SAMPLES) - 1u;

#if defined(FROM_IMAGE_4)
layout(binding = 0) uniform utexture2DMS visibility_image;
#elif defined(FROM_IMAGE_1)
layout(binding = 0) uniform utexture2D visibility_image;
#endif

#define PICTURE_OF(layer) (layer).picture.at[0]
#define LOOK_OF(layer) PICTURE_OF(layer).look

// The samples of one pixel that share their shadows, and so are shaded once.
struct pixel_surface {
    uvec2 pixel;
    uint samples; // Each of them has a bit.
    uint first;   // The index of the lowest.
    uvec2 hit;    // The instance and triangle at that sample. The instance is 0 for the background.
};

uvec2 unpack_pixel(uint halves) {
    return uvec2(halves & 0xffffu, halves >> 16);
}

bool is_in_region(layer_record layer, uvec2 pixel) {
    return all(lessThan(pixel, unpack_pixel(layer.size)));
}

// Returns where a pixel of the region lies in the whole picture.
vec2 picture_place(layer_record layer, uvec2 pixel) {
    return vec2(pixel + unpack_pixel(layer.corner));
}

uint pixel_index(layer_record layer, uvec2 pixel) {
    return pixel.y * unpack_pixel(layer.size).x + pixel.x;
}

#define PIXEL_AT(layer, pixel) PICTURE_OF(layer).pixels.at[(pixel).y * PICTURE_OF(layer).pitch + (pixel).x]
#define LINEAR_AT(layer, pixel) PICTURE_OF(layer).linear.at[(pixel).y * PICTURE_OF(layer).linear_pitch + (pixel).x]

uint sample_index(layer_record layer, uvec2 pixel, uint index) {
    return pixel_index(layer, pixel) * SAMPLES + index;
}

uint packing_at(layer_record layer, uvec2 pixel) {
    uint word = 0u;
    if (!IS_NULL(PICTURE_OF(layer).packing))
        word = PICTURE_OF(layer).packing.at[pixel_index(layer, pixel)];
    return word;
}

// `place` is in a pixel of the layer. In a layer of glass, that may show another pixel of the picture.
view_ray ray_in_pixel(layer_record layer, uvec2 pixel, vec2 place) {
    return view_ray_through(layer.camera,
                            picture_place(layer, gn_packed_pixel(pixel, packing_at(layer, pixel))) + place);
}

uvec2 hit_at(layer_record layer, uvec2 pixel, uint index) {
#if defined(FROM_IMAGE_4) || defined(FROM_IMAGE_1)
    return texelFetch(visibility_image, ivec2(pixel + PICTURE_OF(layer).first_texel),
                      SAMPLES == 1u ? 0 : int(index)).xy;
#else
    return layer.visibility.at[sample_index(layer, pixel, index)];
#endif
}

// Returns the shadow mask's surface ID for each of a pixel's samples.
uvec4 surface_ids(layer_record layer, uvec2 pixel) {
    uvec4 ids = uvec4(0);
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) ids[i] = gn_surface(layer.mask, pixel, i);
    return ids;
}

// Returns a bit for each sample that shows the same surface as sample `index`.
uint samples_like(uvec4 ids, uint index) {
    uvec4 bits = mix(uvec4(0), uvec4(1, 2, 4, 8), equal(ids, uvec4(ids[index])));
    return (bits.x | bits.y | bits.z | bits.w) & ALL_SAMPLES;
}

pixel_surface surface_of_sample(layer_record layer, uvec2 pixel, uint samples) {
    uint first = uint(findLSB(samples));
    return pixel_surface(pixel, samples, first, hit_at(layer, pixel, first));
}

// Steps through a pixel's surfaces. Start with ALL_SAMPLES in `left`, and call this until it is 0.
pixel_surface next_surface(layer_record layer, uvec2 pixel, uvec4 ids, inout uint left) {
    uint first = uint(findLSB(left)), samples = samples_like(ids, first);
    left &= ~samples;
    return pixel_surface(pixel, samples, first, hit_at(layer, pixel, first));
}

// This is centroid sampling. The ray goes through the mean of the samples that show the surface's triangle, because
// the pixel's centre may lie outside that triangle.
view_ray ray_to(layer_record layer, pixel_surface surface) {
    vec3 sum = vec3(0);
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        bool is_same = hit_at(layer, surface.pixel, i) == surface.hit;
        sum += is_same && (surface.samples >> i & 1u) != 0u ? vec3(sample_place(SAMPLES, i), 1) : vec3(0);
    }
    return ray_in_pixel(layer, surface.pixel, sum.xy / sum.z);
}

// The surface must not be the background.
surface_point point_on(layer_record layer, pixel_surface surface) {
    return find_point(layer.camera, layer.instances, surface.hit, ray_to(layer, surface));
}

#endif
