// A cascaded shadow map for one sun. It is the usual method, and is here only to compare rays with. Shading
// knows nothing of it, and gets the sun's visibility as a supplied_light. Glass casts no shadow in it.
#ifndef GNOMON_VULKAN_CASCADES_CASCADES_H
#define GNOMON_VULKAN_CASCADES_CASCADES_H

#include "render/vulkan/device/timer.h"
#include "render/vulkan/raster/draw_list.h"
#include "render/vulkan/resident/lights.h"
#include "render/vulkan/shade/layer.h"

// It starts zeroed, and takes no memory until a frame uses it.
typedef struct cascades {
    uint32_t sun;  // The light that it shadows in this frame, or NO_LIGHT.
    bool is_drawn; // The map has been drawn for this frame.
    draw_list list;
    attachment depths;
    gpu_range *record;
    gpu_range *visibility; // It covers a region.
    pass_timer timer;
} cascades;

void cascades_destroy(workspace *w, cascades *pass);

// Starts a frame, and returns the light that needs no rays. If the frame asks for cascades, that is the first
// sun that casts shadows. Otherwise it is NO_LIGHT, and the functions below do nothing.
uint32_t cascades_begin(cascades *pass, const scene *s, const render_frame *frame);

// Draws the map if this is the frame's first piece, looks up the layer's surfaces, and supplies the result to
// the layer. The updates of the instances and the lights must be visible.
gn_result cascades_record(workspace *w, cascades *pass, const instances *placed, const lights *lit,
                          const render_frame *frame, visible_layer *layer);

// Adds the time that the last cascades_record took on the GPU, once it has finished.
gn_result cascades_add_time(const workspace *w, const cascades *pass, double *ms);

#endif
