// Reads the sums that light_batches.comp has left; see light_batches.h.
#ifndef GNOMON_VULKAN_SHADE_LAVAPIPE_LIGHT_BATCHES_GLSL
#define GNOMON_VULKAN_SHADE_LAVAPIPE_LIGHT_BATCHES_GLSL

#include "render/vulkan/shade/layer.glsl"

#include "render/vulkan/shade/lavapipe/batch_record.h"
#include "shading/lighting.glsl"

layout(constant_id = SPEC_HAS_LIGHT_BATCHES) const bool HAS_LIGHT_BATCHES = false;

batch_record batch_of(layer_record layer) {
    return batch_records(PICTURE_OF(layer).light_batches).at[0];
}

light_sum batched_sum(layer_record layer, pixel_surface surface) {
    vec4 stored = batch_of(layer).sums.at[sample_index(layer, surface.pixel, surface.first)];
    return light_sum(stored.rgb, stored.a);
}

#endif
