// Rasterises a visibility buffer, with two-phase occlusion culling. A very large picture is rasterised one
// window at a time. Moving a viewport changes how vertices round, so the windows depend only on the picture's
// size, and never on the regions that are drawn within them.
#ifndef GNOMON_VULKAN_RASTER_RASTER_H
#define GNOMON_VULKAN_RASTER_RASTER_H

#include "render/vulkan/raster/draw_list.h"

typedef struct raster {
    draw_list list;
    attachment visibility, depth;
    gpu_range *pyramid;
    uint32_t level_count;
    uvec2 window_size;
} raster;

// `pass` starts zeroed. Destroy it whether or not this succeeds. Culling adds the number of instances that it
// draws to the word at `drawn_count`.
gn_result raster_create(workspace *w, const instances *placed, VkDeviceAddress drawn_count, raster *pass);
void raster_destroy(workspace *w, raster *pass);

// The GPU must be idle.
gn_result raster_resize(workspace *w, raster *pass, uvec2 size, uint32_t samples);

// Fills `visibility` with the window that starts at `corner`, and leaves it ready to be sampled. PHASE_EARLY
// is followed by PHASE_LATE, and needs a window that holds the whole picture.
gn_result raster_record(workspace *w, raster *pass, const camera_record *camera, vec2 depth, uvec2 corner,
                        uint32_t phase);

#endif
