// Adds one batch of lights to the sum of each surface in a band of rows; see light_batches.h.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/lit_surface.glsl"

#include "render/vulkan/shade/lavapipe/cut_off.glsl"

layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;
PUSH_CONSTANTS(shade_push)

ARRAY(light_iterators, gn_lights, 8)

bool has_more(gn_lights lights) {
    uint id;
    float visibility;
    return gn_next_light(lights, id, visibility);
}

void add_batch(batch_record state, pixel_surface surface) {
    light_iterators iterators = light_iterators(state.iterators);
    uint slot = sample_index(push.layer, surface.pixel - uvec2(0, state.first_row), surface.first);
    gn_lights lights = gn_lights_at(push.layer.mask, surface.pixel, surface.first);
    if (state.batch > 0u) {
        lights = iterators.at[slot];
        if (!has_more(lights))
            return;
    }
    surface_point point = point_on(push.layer, surface);
    lit_surface lit = start_lighting(push.layer, point, material_at(point, HAS_TEXTURES, HAS_NORMAL_MAPS));
    if (state.batch > 0u)
        lit.sum = batched_sum(push.layer, surface);
    add_lights(lit, push, surface, lights, BATCH_LIGHTS);
    state.sums.at[sample_index(push.layer, surface.pixel, surface.first)] = vec4(lit.sum.color, lit.sum.blocked);
    iterators.at[slot] = lights;
}

void main() {
    batch_record state = batch_of(push.layer);
    uvec2 pixel = gl_GlobalInvocationID.xy + uvec2(0, state.first_row);
    if (any(greaterThanEqual(pixel, push.layer.camera.size)))
        return;
    uvec4 ids = surface_ids(push.layer, pixel);
    for (uint left = ALL_SAMPLES; left != 0u;) {
        pixel_surface surface = next_surface(push.layer, pixel, ids, left);
        if (surface.hit.x != 0u)
            add_batch(state, surface);
    }
    report_cut_off(push.layer);
}
