// A series is frames of one size and one set of planes, each of which goes to its place in the host's arrays.
// A device may work on several at once.
#ifndef GNOMON_RENDER_SERIES_H
#define GNOMON_RENDER_SERIES_H

#include "render/renderer.h"

typedef struct render_series {
    uint32_t count, target_count; // Each is at least 1, and there are at most PLANE_COUNT targets.
    const gnr_target *targets;
    uint32_t threads; // Those that may copy, counting the caller.
    // Calls render_draw once, with the targets' planes. It is called for each frame in turn. Only the camera,
    // the lights and the sky may differ from one to the next.
    bool (*draw)(void *user, uint32_t index, failure *why);
    void *user;
} render_series;

// Fails if any frame does, or is inexact. Nothing writes to the targets once it has returned.
bool render_draw_series(renderer *r, const render_series *series, failure *why);

// Does the same by waiting for each frame and reading it, for a device that has no better way.
bool render_draw_in_turn(renderer *r, const render_series *series, failure *why);

static inline size_t target_view_bytes(const gnr_renderer_desc *setup, const gnr_target *t) {
    return (size_t)setup->width * setup->height * plane_pixel_bytes(plane_number(t->output, t->format));
}

static inline char *target_view(const gnr_renderer_desc *setup, const gnr_target *t, uint32_t index) {
    return (char *)t->pixels + index * target_view_bytes(setup, t);
}

#endif
