// The Vulkan renderer's state, which the files that implement renderer.h share.
#ifndef GNOMON_VULKAN_STATE_H
#define GNOMON_VULKAN_STATE_H

#include "render/vulkan/cascades/cascades.h"
#include "render/vulkan/device/timer.h"
#include "render/vulkan/raster/raster.h"
#include "render/vulkan/resident/lights.h"
#include "render/vulkan/shade/shading.h"

// The intervals of a layer's command buffer that are timed.
enum {
    INTERVAL_UPDATE,
    INTERVAL_VISIBILITY,
    INTERVAL_SHADOWS,
    INTERVAL_SHADING,
    INTERVAL_COUNT
};

struct renderer {
    render_device *device;
    gnr_renderer_desc setup;
    bool is_sized; // The targets fit `setup`. It is false after a resize has failed.
    workspace w;
    gn_world *world;
    gn_view *view;
    bool counts_cost; // The view was created with `counts_cost`.
    instances instances;
    lights lights;
    gpu_range *traced;               // The visibility buffer that primary rays fill for the opaque layer.
    gpu_range *glass_hits, *packing; // These hold a layer of glass, as gn_visibility_desc describes.
    raster raster;
    cascades cascades;
    shading shading;

    pass_timer timer;
    gpu_range *counts; // The CPU's copy of the frame_counts.
    gpu_range *copy;   // The CPU's copy of the picture, allocated by the first read.
    bool has_frame;
    gnr_stats so_far; // It has the last frame's CPU time, and the other figures of its layers of glass.
};

static inline bool is_traced(const renderer *r) {
    return r->setup.visibility == GNR_VISIBILITY_TRACED;
}

// Returns whether all is well. If not, sets the message of the failure or of the validation layer.
bool renderer_explain(const renderer *r, gn_result result, failure *why);

// Gives the view the picture's size. The view is replaced if `counts_cost` has changed.
gn_result renderer_fit_view(renderer *r, bool counts_cost);

// Waits for the last layer that was submitted, and adds its figures to `stats`. Fails if the layer is
// inexact.
gn_result renderer_finish_layer(renderer *r, gnr_stats *stats);

#endif
