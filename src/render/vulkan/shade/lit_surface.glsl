// Sums the light on a surface, with its shadows from the mask.
#ifndef GNOMON_VULKAN_SHADE_LIT_SURFACE_GLSL
#define GNOMON_VULKAN_SHADE_LIT_SURFACE_GLSL

#include "render/vulkan/shade/supplied_light.glsl"

#include "render/vulkan/shade/light_batches.glsl"
#include "shading/lighting.glsl"

layout(constant_id = SPEC_MODE) const uint MODE = MODE_OPAQUE;
const bool COMPOSITES = MODE == MODE_COMPOSITE;
const bool IS_GLASS = MODE == MODE_GLASS;

struct lit_surface {
    brdf_point brdf;
    vec3 transmittance; // It is 0 except in a layer of glass.
    bool is_catcher;
    light_sum sum;
};

bool shows_sky(layer_record layer) {
    return !COMPOSITES || LOOK_OF(layer).background == BACKGROUND_SKY;
}

// The sum starts with emission and the sky.
lit_surface start_lighting(layer_record layer, surface_point point, material_point material) {
    lit_surface lit;
    lit.is_catcher = !shows_sky(layer) && (point.flags & MESH_SHADOW_CATCHER) != 0u;
    lit.brdf = brdf_at(point, material);
    lit.transmittance = vec3(0);
    if (IS_GLASS)
        lit.transmittance = transmit(lit.brdf, material.transmission);
    lit.sum = start_light_sum(LOOK_OF(layer).sky, LOOK_OF(layer).emissive_luminance, material, lit.brdf);
    return lit;
}

// Returns the surface with the mask's lights added to its sum.
lit_surface light_surface(shade_push inputs, pixel_surface surface, surface_point point, material_point material) {
    lit_surface lit = start_lighting(inputs.layer, point, material);
    vec4 so_far = resume_sum(inputs.layer, surface, vec4(lit.sum.color, lit.sum.blocked));
    lit.sum = light_sum(so_far.rgb, so_far.a);
    supplied_sample supplied = supplied_at(inputs, surface);
    punctual_lights records = PICTURE_OF(inputs.layer).lights;
    gn_lights lights = gn_lights_at(inputs.layer.mask, surface.pixel, surface.first);
    uint id;
    float visibility;
    while (gn_next_light(lights, id, visibility))
        add_light(lit.sum, inputs.layer.camera, records, id, with_supplied(supplied, id, visibility), lit.brdf,
                  lit.is_catcher);
    keep_sum(inputs.layer, surface, vec4(lit.sum.color, lit.sum.blocked));
    return lit;
}

#endif
