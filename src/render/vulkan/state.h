// What a renderer holds, for the files that implement renderer.h.
#ifndef GNOMON_VULKAN_STATE_H
#define GNOMON_VULKAN_STATE_H

#include "render/vulkan/cascades/cascades.h"
#include "render/vulkan/raster/raster.h"
#include "render/vulkan/resident/lights.h"
#include "render/vulkan/shade/shading.h"

// A timestamp is written before each of these, and after the last.
enum {
    STAGE_UPDATE,
    STAGE_SHADOW_MAP,
    STAGE_VISIBILITY,
    STAGE_MASK,
    STAGE_MAP_LOOKUP,
    STAGE_SHADING,
    STAGE_COUNT
};

struct renderer {
    render_device *device;
    render_setup setup;
    bool is_sized; // its targets fit `setup`
    backend b;
    gn_world *world;
    gn_view *view;
    bool counts_cost; // the view does
    instances instances;
    lights lights;
    gpu_range *traced; // the visibility buffer, for glass and for traced visibility
    raster raster;
    cascades cascades;
    shading shading;

    gpu_range *counts; // the CPU's copy, and the timestamps
    gpu_range *copy;   // of the picture, once one is asked for
    bool has_frame;
    render_stats so_far; // of the last frame: all of its CPU time, and the rest for its layers of glass
};

static inline bool is_traced(const renderer *r) {
    return r->setup.visibility == RENDER_VISIBILITY_TRACED;
}

// Turns a result, or a complaint of the validation layer, into a message.
bool renderer_explain(const renderer *r, gn_result result, failure *why);

// Replaces the view, unless there is one that counts cost as asked.
gn_result renderer_fit_view(renderer *r, bool counts_cost);

// Waits for the last layer submitted, and adds its figures to `stats`. Fails if it was left inexact.
gn_result renderer_finish_layer(renderer *r, render_stats *stats);

#endif
