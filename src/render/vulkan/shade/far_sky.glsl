// The buffer of what each sample's far side sees of the sky. It has four halves: the open share of red, green and blue,
// and the contact share.
#ifndef GNOMON_VULKAN_SHADE_FAR_SKY_GLSL
#define GNOMON_VULKAN_SHADE_FAR_SKY_GLSL

#include "render/vulkan/shade/layer.glsl"

#include "shading/lighting.glsl"

#define FAR_SKY_AT(layer, pixel, index) PICTURE_OF(layer).far_sky.at[sample_index(layer, pixel, index)]

uvec2 pack_far_sky(gn_openness open) {
    vec3 shares = open.share * open.tint;
    return uvec2(packHalf2x16(shares.rg), packHalf2x16(vec2(shares.b, open.contact_share)));
}

// It has no direction.
sky_sight far_sky_at(layer_record layer, pixel_surface surface) {
    uvec2 bits = FAR_SKY_AT(layer, surface.pixel, surface.first);
    vec4 shares = vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
    float share = share_of_color(shares.rgb);
    return sky_sight(share, max(shares.a, share), vec3(0), shares.rgb / max(share, 1e-20));
}

#endif
