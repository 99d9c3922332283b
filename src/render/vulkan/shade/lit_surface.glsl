// Sums the light on a surface, with its shadows from the mask.
#ifndef GNOMON_VULKAN_SHADE_LIT_SURFACE_GLSL
#define GNOMON_VULKAN_SHADE_LIT_SURFACE_GLSL

#include "render/vulkan/shade/supplied_light.glsl"

#include "render/vulkan/shade/far_sky.glsl"
#include "render/vulkan/shade/light_batches.glsl"
#include "shading/shade.glsl"

layout(constant_id = SPEC_MODE) const uint MODE = MODE_OPAQUE;
layout(constant_id = SPEC_SHADOWS_SKY) const bool SHADOWS_SKY = false;
layout(constant_id = SPEC_HAS_SKY_MAP) const bool HAS_SKY_MAP = false;
layout(constant_id = SPEC_HAS_SKY_PICTURE) const bool HAS_SKY_PICTURE = false;
layout(constant_id = SPEC_LOBES) const uint LOBES = 0u;
layout(constant_id = SPEC_GLASS) const uint GLASS = 0u;
const bool HAS_TINTS = (GLASS & GLASS_TINTS) != 0u;
const bool HAS_VOLUMES = (GLASS & GLASS_VOLUMES) != 0u;
const bool COMPOSITES = MODE == MODE_COMPOSITE;
const bool IS_GLASS = MODE == MODE_GLASS;

bool shows_sky(layer_record layer) {
    return !COMPOSITES || LOOK_OF(layer).background == BACKGROUND_SKY;
}

// The constants let the compiler drop the lookups of a map that is not there.
look_record shading_look(layer_record layer) {
    look_record look = LOOK_OF(layer);
    look.sky.map.width = HAS_SKY_MAP ? look.sky.map.width : 0u;
    look.sky.map.picture_size = HAS_SKY_PICTURE ? look.sky.map.picture_size : uvec2(0);
    look.sky.has_tints = HAS_TINTS ? 1u : 0u;
    return look;
}

// Returns the surface with the mask's lights added to its sum.
lit_surface light_surface(shade_push inputs, pixel_surface surface, surface_point point, material_point material) {
    gn_openness open = gn_openness_at(inputs.layer.mask, surface.pixel, surface.first);
    sky_sight sight = sky_sight(open.share, open.contact_share, open.direction, open.tint);
    uint kinds = LOBES & lobes_of(point);
    sky_sight far_sight = sight;
    if (SHADOWS_SKY && (kinds & LOBE_DIFFUSE_TRANSMISSION) != 0u)
        far_sight = far_sky_at(inputs.layer, surface);
    lobe_point lobes;
    lit_surface lit = start_lighting(shading_look(inputs.layer), point, material, kinds, IS_GLASS,
                                     shows_sky(inputs.layer), SHADOWS_SKY, sight, far_sight, lobes);
    if (IS_GLASS && HAS_VOLUMES)
        lit.transmittance *= through_volume(point, material);
    vec4 so_far = resume_sum(inputs.layer, surface, vec4(lit.sum.color, lit.sum.blocked));
    lit.sum = light_sum(so_far.rgb, so_far.a);
    supplied_sample supplied = supplied_at(inputs, surface);
    punctual_lights records = PICTURE_OF(inputs.layer).lights;
    gn_lights lights = gn_lights_at(inputs.layer.mask, surface.pixel, surface.first);
    uint id;
    if (HAS_TINTS) {
        vec3 visibility;
        while (gn_next_light_color(lights, id, visibility))
            add_tinted_light(lit.sum, inputs.layer.camera, records, id, visibility * with_supplied(supplied, id, 1.0),
                             lit.brdf, kinds, lobes, lit.is_catcher);
    } else {
        float visibility;
        while (gn_next_light(lights, id, visibility))
            add_light(lit.sum, inputs.layer.camera, records, id, with_supplied(supplied, id, visibility), lit.brdf,
                      kinds, lobes, lit.is_catcher);
    }
    keep_sum(inputs.layer, surface, vec4(lit.sum.color, lit.sum.blocked));
    return lit;
}

#endif
