// The shading pass: from what is visible and the mask to the picture.
#ifndef GNOMON_VULKAN_SHADE_SHADING_H
#define GNOMON_VULKAN_SHADE_SHADING_H

#include "render/vulkan/resident/instances.h"
#include "render/vulkan/shade/layer.h"

typedef struct shading {
    const instances *placed;
    look_record look;
    gpu_range *look_range, *counts;
    gpu_range *picture, *linear, *veil, *progress; // the last three only once a frame needs them
} shading;

gn_result shading_create(backend *b, const instances *placed, shading *pass);
gn_result shading_resize(backend *b, const render_setup *setup, shading *pass);

// Sets `look` for a frame with no cascades. With `has_glass`, clears the veil.
gn_result shading_begin(backend *b, shading *pass, const render_setup *setup, const render_frame *frame,
                        bool has_glass);

// Both read the same visibility as the mask was made from. The layers of glass come first, the nearest
// leading.
gn_result shading_record_glass(backend *b, const shading *pass, const seen *layer);
gn_result shading_record_picture(backend *b, const shading *pass, const seen *layer);

#endif
