// The glass buffer holds a glass_stack for each sample, with all the layers that have been shaded so far. It stores
// the colour in three floats of 21 bits, and the rest in UNORM16. It stores 1 - transmittance, so zeros mean no glass.
#ifndef GNOMON_VULKAN_SHADE_GLASS_BUFFER_GLSL
#define GNOMON_VULKAN_SHADE_GLASS_BUFFER_GLSL

#include "render/vulkan/shade/layer.glsl"
#include "shading/composite.glsl"

// A half would round away the faint layers of a deep stack. These floats have no sign, 6 bits of exponent and 15 of
// fraction, and are the middle bits of the value times 2^-80.
#define GREATEST_COLOR 60000.0
#define COLOR_SCALE uintBitsToFloat((127u - 80u) << 23)

glass_stack unpack_glass(uvec4 bits) {
    uvec3 color = uvec3(bits.xy & 0x1fffffu, bits.x >> 21 | bits.y >> 21 << 11);
    vec4 shares = vec4(unpackUnorm2x16(bits.z), unpackUnorm2x16(bits.w));
    return glass_stack(uintBitsToFloat(color << 8) / COLOR_SCALE, 1.0 - shares.rgb, shares.a);
}

uvec4 pack_glass(glass_stack glass) {
    uvec3 color = floatBitsToUint(min(abs(glass.color), GREATEST_COLOR) * COLOR_SCALE) + 128u >> 8;
    vec3 opacity = is_clear(glass) ? 1.0 - glass.transmittance : vec3(1);
    return uvec4(color.r | color.b << 21, color.g | color.b >> 11 << 21, packUnorm2x16(opacity.rg),
                 packUnorm2x16(vec2(opacity.b, glass.unlit)));
}

// One invocation of a workgroup adds a layer to what another has just stored.
layout(buffer_reference, scalar, buffer_reference_align = 16) coherent buffer shared_glass {
    uvec4 at[];
};

// Adds a shaded surface behind the glass of each of its samples. A sample whose glass turns opaque is emptied in the
// visibility buffer, so that no more layers are peeled from it.
void add_glass(layer_record layer, pixel_surface surface, shaded s, vec3 transmittance) {
    shared_glass stacks = shared_glass(uvec2(PICTURE_OF(layer).glass));
    uint packing = packing_at(layer, surface.pixel);
    for (uint left = surface.samples; left != 0u; left &= left - 1u) {
        uint number = uint(findLSB(left));
        if ((layer.instances.at[surface.hit.x].flags & MESH_FRINGED) != 0u) {
            view_ray ray = ray_in_pixel(layer, surface.pixel, sample_place(SAMPLES, number));
            s.coverage = fringe_coverage(find_point(layer.camera, layer.instances, hit_at(layer, surface.pixel, number),
                                                    ray));
        }
        uint index = sample_index(layer, gn_packed_pixel(surface.pixel, packing), number);
        glass_stack glass = glass_over_glass(unpack_glass(stacks.at[index]), glass_layer(s, transmittance));
        stacks.at[index] = pack_glass(glass);
        if (!is_clear(glass))
            uvec2s(uvec2(layer.visibility)).at[sample_index(layer, surface.pixel, number)] = uvec2(0);
        else if ((gn_packed_unfinished(packing) >> number & 1u) != 0u)
            PICTURE_OF(layer).counts.at[0].has_clear_glass = 1u;
    }
}

#endif
