// The glass buffer holds a glass_stack for each sample, with all the layers that have been shaded so far. It stores
// the colour in halves and the rest in UNORM16. It stores 1 - transmittance, so that zeros mean no glass.
#ifndef GNOMON_VULKAN_SHADE_GLASS_BUFFER_GLSL
#define GNOMON_VULKAN_SHADE_GLASS_BUFFER_GLSL

#include "shading/composite.glsl"

#define GREATEST_HALF 60000.0

glass_stack unpack_glass(uvec4 bits) {
    vec4 shares = vec4(unpackUnorm2x16(bits.z), unpackUnorm2x16(bits.w));
    return glass_stack(vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x), 1.0 - shares.rgb, shares.a);
}

uvec4 pack_glass(glass_stack glass) {
    vec3 color = min(glass.color, GREATEST_HALF), opacity = is_clear(glass) ? 1.0 - glass.transmittance : vec3(1);
    return uvec4(packHalf2x16(color.rg), packHalf2x16(vec2(color.b, 0)), packUnorm2x16(opacity.rg),
                 packUnorm2x16(vec2(opacity.b, glass.unlit)));
}

#endif
