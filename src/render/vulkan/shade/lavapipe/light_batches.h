// lavapipe ends a shader's loops after 65,535 iterations (see gpu/jobs.glsl), which shade.comp could reach in
// a scene with thousands of lights. In such a scene, light_batches.comp first sums each surface's lights over
// several dispatches, and shade.comp reads the sums. The lights are added in the same order either way.
#ifndef GNOMON_VULKAN_SHADE_LAVAPIPE_LIGHT_BATCHES_H
#define GNOMON_VULKAN_SHADE_LAVAPIPE_LIGHT_BATCHES_H

#include "render/vulkan/shade/layer.h"

// It starts zeroed, and takes no memory unless it is needed.
typedef struct light_batches {
    uint32_t batch_count; // It is 0 where shade.comp can sum the lights itself.
    uint32_t band_rows;   // This many rows of pixels are summed at a time.
    VkDeviceSize sums_offset, iterators_offset;
    gpu_range *range; // It starts with a batch_record.
} light_batches;

// Prepares for a frame, and sets the picture's `light_batches`.
gn_result light_batches_begin(workspace *w, light_batches *pass, const gnr_renderer_desc *setup,
                              uint32_t light_count, picture_record *picture);

// If batches are needed, sums a layer's lights, and makes the kernel of shade.comp read the sums. The layer's
// images must be bound.
gn_result light_batches_record(workspace *w, const light_batches *pass, const visible_layer *layer,
                               gpu_kernel *shade);

#endif
