// The table of functions that each device's renderer fills in. renderer.h says what they do.
#ifndef GNOMON_RENDER_BACKEND_H
#define GNOMON_RENDER_BACKEND_H

#include "render/series.h"

typedef struct renderer_functions {
    void (*destroy)(renderer *r);
    const gnr_renderer_desc *(*get_setup)(const renderer *r);
    bool (*resize)(renderer *r, uint32_t width, uint32_t height, failure *why);
    bool (*draw)(renderer *r, const render_frame *frame, failure *why);
    bool (*finish)(renderer *r, gnr_stats *stats, failure *why);
    bool (*read)(renderer *r, uint32_t plane, void *pixels, failure *why);
    render_picture (*get_picture)(const renderer *r);
    bool (*follow)(renderer *r);
    bool (*draw_series)(renderer *r, const render_series *series, failure *why);
} renderer_functions;

// A device's own renderer starts with this, so a pointer to either is a pointer to both.
struct renderer {
    const renderer_functions *functions;
    plane_set planes; // Those of the last frame that was started. render_draw sets them.
};

#endif
