// The shading pass: from what is visible and the mask to the picture.
#ifndef GNOMON_RENDER_SHADING_H
#define GNOMON_RENDER_SHADING_H

#include "render/instances.h"
#include "render/lights.h"
#include "render/shade.h"

typedef struct shading {
    gpu_kernel kernel;
    shade_push push;
    look_record look;
    gpu_range *look_range, *picture, *counts;
    uint32_t tile_count, tiles_a_dispatch, turns;
} shading;

// `setup` has its automatic choices made.
gn_result shading_create(backend *b, const render_setup *setup, const instances *placed, const lights *lit,
                         shading *pass);

// Uploads the frame's look, and zeroes its counts.
gn_result shading_update(backend *b, shading *pass, const render_frame *frame);

// Reads the same visibility as the mask was made from.
gn_result shading_record(backend *b, shading *pass, const camera_record *camera, VkDeviceAddress mask,
                         const gn_shadow_desc *visibility);

#endif
