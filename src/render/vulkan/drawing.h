// The frame that is being recorded, which frame.c, glass.c, nearest.c and pieces/pieces.c share.
#ifndef GNOMON_VULKAN_DRAWING_H
#define GNOMON_VULKAN_DRAWING_H

#include "render/vulkan/state.h"

struct drawing {
    const render_frame *frame;
    uint32_t outputs;
    uint32_t light_count; // It is 0 in a frame that has only labels.
    bool has_glass;       // The picture has layers of glass.
    bool counts_glass;    // The scene has glass, and the frame has other outputs, which count it.
    uint32_t layer; // It is numbered as in gn_visibility_desc: 0 is the opaque layer, and glass starts at 1.
    uint32_t layer_outputs; // Those that are written from the current layer.
    bool is_last_layer;
    camera_record camera;
    vec2 clip_depth;
    gn_camera library_camera;

    sweep sweep;
    uint64_t view_budget; // What the renderer's own buffers leave of the budget.
    piece piece;
    bool is_batched;    // The region may have to take its lights in several batches.
    bool is_rasterised; // The rasteriser's images hold the region's window.
    double start;       // When the open command buffer was begun, in seconds.
};

static inline bool antialiases_shadows(const vulkan_renderer *r, const drawing *d) {
    return d->frame->antialiases_shadows && r->setup.samples > 1;
}

// All outputs but the labels need the samples, and their shadows.
static inline bool has_samples(uint32_t outputs) {
    return (outputs & ~SHOW_LABELS) != 0;
}

// Returns whether the current layer is the one that find_nearest_samples has left in `traced`.
static inline bool is_nearest_layer(const drawing *d) {
    return d->counts_glass && d->layer == 0 && d->layer_outputs & SHOW_MEASURES;
}

// Returns whether labels need rays of their own. One traced sample is at the centre already.
static inline bool needs_centres(const vulkan_renderer *r, const drawing *d) {
    bool has_centres = r->setup.samples == 1 && is_traced(r) && has_samples(d->outputs) && !d->counts_glass;
    return d->outputs & SHOW_LABELS && !has_centres;
}

// Begins the next command buffer, unless one is open. Only a frame's first takes the scene's changes.
gn_result begin_piece(vulkan_renderer *r, drawing *d, bool starts_frame);
gn_result submit_piece(vulkan_renderer *r, const drawing *d);

visible_layer describe_layer(const vulkan_renderer *r, const drawing *d);

// Records and submits all the passes of the current layer of the current region.
gn_result submit_layer(vulkan_renderer *r, drawing *d);

// Waits for the last submission and reports the progress. Fails if the host calls the frame off.
gn_result wait_for_piece(vulkan_renderer *r, const drawing *d);

// Draws the layers of glass from front to back, and leaves the drawing at the opaque layer.
gn_result peel_glass(vulkan_renderer *r, drawing *d);

// Makes room for the current layer's visibility, and points `layer` and the picture's record at it.
gn_result reserve_layer(vulkan_renderer *r, const drawing *d, visible_layer *layer);

// Fills that buffer with primary rays.
gn_result trace_layer(vulkan_renderer *r, const drawing *d);

// Fills the renderer's `centres` with the region's solid surfaces.
gn_result trace_centres(vulkan_renderer *r, const drawing *d);

// These fill its `centres` and its `traced` with the nearest surfaces, glass included. They submit, and wait.
gn_result find_nearest_centres(vulkan_renderer *r, drawing *d);
gn_result find_nearest_samples(vulkan_renderer *r, drawing *d);

#endif
