// The frame that is being recorded, which frame.c, glass.c and pieces/pieces.c share.
#ifndef GNOMON_VULKAN_DRAWING_H
#define GNOMON_VULKAN_DRAWING_H

#include "render/vulkan/state.h"

struct drawing {
    const render_frame *frame;
    bool has_glass;
    uint32_t layer; // It is numbered as in gn_visibility_desc: 0 is the opaque layer, and glass starts at 1.
    camera_record camera;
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

#endif
