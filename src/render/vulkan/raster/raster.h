// Visibility by rasterising, with two-phase occlusion culling.
#ifndef GNOMON_VULKAN_RASTER_RASTER_H
#define GNOMON_VULKAN_RASTER_RASTER_H

#include "render/vulkan/raster/draw_list.h"

typedef struct raster {
    draws list;
    target visibility, depth;
    gpu_range *pyramid;
    uint32_t level_count;
} raster;

// `pass` starts zeroed. Destroy it whether or not this succeeds. `counts` is the frame's frame_counts.
gn_result raster_create(backend *b, const instances *placed, VkDeviceAddress counts, raster *pass);
void raster_destroy(backend *b, raster *pass);

// The GPU must be idle.
gn_result raster_resize(backend *b, const render_setup *setup, raster *pass);

// Fills `visibility`, and leaves it ready to be read. `phase` is PHASE_EARLY for both phases.
gn_result raster_record(backend *b, raster *pass, const camera_record *camera, uint32_t phase);

#endif
