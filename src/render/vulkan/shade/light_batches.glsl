// Where a mask cannot hold all the lights, a kernel runs once for each batch of them, in rising order of id. Each run
// resumes the sum that the last one stored for a surface. The same code adds the same terms in the same order, so the
// result does not depend on where the batches end.
#ifndef GNOMON_VULKAN_SHADE_LIGHT_BATCHES_GLSL
#define GNOMON_VULKAN_SHADE_LIGHT_BATCHES_GLSL

#include "render/vulkan/shade/layer.glsl"

bool is_last_batch(layer_record layer) {
    return IS_NULL(PICTURE_OF(layer).later_sums);
}

// Returns the surface's sum so far, which is `start` in the first batch.
vec4 resume_sum(layer_record layer, pixel_surface surface, vec4 start) {
    if (!IS_NULL(PICTURE_OF(layer).earlier_sums))
        start = PICTURE_OF(layer).earlier_sums.at[sample_index(layer, surface.pixel, surface.first)];
    return start;
}

void keep_sum(layer_record layer, pixel_surface surface, vec4 sum) {
    if (!is_last_batch(layer))
        PICTURE_OF(layer).later_sums.at[sample_index(layer, surface.pixel, surface.first)] = sum;
}

#endif
