// The frame that is being recorded, which frame.c and glass.c share.
#ifndef GNOMON_VULKAN_DRAWING_H
#define GNOMON_VULKAN_DRAWING_H

#include "render/vulkan/state.h"

typedef struct drawing {
    const render_frame *frame;
    bool has_glass;
    uint32_t layer; // It is numbered as in gn_visibility_desc: 0 is the opaque layer, and glass starts at 1.
    camera_record camera;
    gn_camera library_camera;
} drawing;

// Records and submits all the passes of the drawing's current layer.
gn_result submit_layer(renderer *r, drawing *d);

// Draws the layers of glass from front to back, and leaves the drawing at the opaque layer.
gn_result peel_glass(renderer *r, drawing *d);

// Makes room for a layer of a frame that has glass, and tells the shaders whether it is packed. A barrier
// must follow.
gn_result prepare_glass(renderer *r, const drawing *d);

// Fills a visibility buffer for the current layer with primary rays, and points `layer` at it.
gn_result trace_layer(renderer *r, const drawing *d, visible_layer *layer);

#endif
