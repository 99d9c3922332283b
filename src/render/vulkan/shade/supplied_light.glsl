// Applies the visibility that another pass supplies for one light.
#ifndef GNOMON_VULKAN_SHADE_SUPPLIED_LIGHT_GLSL
#define GNOMON_VULKAN_SHADE_SUPPLIED_LIGHT_GLSL

#include "render/vulkan/shade/layer.glsl"

layout(constant_id = SPEC_HAS_SUPPLIED_LIGHT) const bool HAS_SUPPLIED_LIGHT = false;

struct supplied_sample {
    uint id;
    float visibility;
};

supplied_sample supplied_at(shade_push inputs, pixel_surface surface) {
    if (!HAS_SUPPLIED_LIGHT)
        return supplied_sample(0u, 1.0);
    supplied_light light = inputs.supplied.at[0];
    uint word = light.visibility.at[pixel_index(inputs.layer, surface.pixel)];
    return supplied_sample(light.id, float(word >> 8u * surface.first & 255u) / 255.0);
}

// `visibility` is the shadow mask's for the light `id`.
float with_supplied(supplied_sample supplied, uint id, float visibility) {
    return HAS_SUPPLIED_LIGHT ? visibility * (id == supplied.id ? supplied.visibility : 1.0) : visibility;
}

#endif
