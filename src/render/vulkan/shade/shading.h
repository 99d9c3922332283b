// The shading pass, which turns visibility and the shadow mask into the picture.
#ifndef GNOMON_VULKAN_SHADE_SHADING_H
#define GNOMON_VULKAN_SHADE_SHADING_H

#include "render/vulkan/resident/instances.h"
#include "render/vulkan/shade/lavapipe/light_batches.h"

typedef struct shading {
    const instances *placed;
    picture_record picture; // It describes the current frame.
    gpu_range *record;      // The device's copy of `picture`.
    gpu_range *counts, *pixels;
    gpu_range *linear, *glass; // These are allocated when a frame first needs them.
    light_batches batches;
} shading;

gn_result shading_create(workspace *w, const instances *placed, shading *pass);
gn_result shading_resize(workspace *w, const gnr_renderer_desc *setup, shading *pass);

// Starts a frame. It records transfers, so a barrier must come before the first layer is shaded.
gn_result shading_begin(workspace *w, shading *pass, const gnr_renderer_desc *setup,
                        const render_frame *frame, bool has_glass);

// Shade the layers of glass first, from front to back, and then the opaque layer, which completes the
// picture.
gn_result shading_record_glass(workspace *w, const shading *pass, const visible_layer *layer);
gn_result shading_record_picture(workspace *w, const shading *pass, const visible_layer *layer);

#endif
