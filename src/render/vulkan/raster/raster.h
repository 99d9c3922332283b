// Rasterises a visibility buffer, with two-phase occlusion culling.
#ifndef GNOMON_VULKAN_RASTER_RASTER_H
#define GNOMON_VULKAN_RASTER_RASTER_H

#include "render/vulkan/raster/draw_list.h"

typedef struct raster {
    draw_list list;
    attachment visibility, depth;
    gpu_range *pyramid;
    uint32_t level_count;
} raster;

// `pass` starts zeroed. Destroy it whether or not this succeeds. Culling adds the number of instances that it
// draws to the word at `drawn_count`.
gn_result raster_create(workspace *w, const instances *placed, VkDeviceAddress drawn_count, raster *pass);
void raster_destroy(workspace *w, raster *pass);

// The GPU must be idle.
gn_result raster_resize(workspace *w, const gnr_renderer_desc *setup, raster *pass);

// Fills `visibility`, and leaves it ready to be sampled. PHASE_EARLY is followed by PHASE_LATE.
gn_result raster_record(workspace *w, raster *pass, const camera_record *camera, uint32_t phase);

#endif
