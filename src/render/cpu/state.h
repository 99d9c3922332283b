// The CPU renderer's state, which renderer.c and frame.c share.
#ifndef GNOMON_CPU_STATE_H
#define GNOMON_CPU_STATE_H

#include "render/backend.h"
#include "render/cpu/resident/bvh.h"
#include "render/cpu/resident/lights.h"

typedef struct cpu_worker {
    void *scratch; // It is null until the worker first draws.
    cpu_tally tally;
} cpu_worker;

typedef struct cpu_renderer {
    renderer base;
    gnr_renderer_desc setup;
    holdings held;
    cpu_instances instances;
    cpu_bvh bvh;
    cpu_lights lights;
    uint32_t threads;
    cpu_worker *workers;

    vec4 *sky_directions; // They are the last frame's.
    uint32_t *pixels;     // It is null after a resize has failed.
    vec4 *linear;         // It is null until a frame keeps it.
    bool has_frame, has_linear;
    gnr_stats stats;
} cpu_renderer;

static inline size_t cpu_pixel_count(const cpu_renderer *r) {
    return (size_t)r->setup.width * r->setup.height;
}

// This is one of the renderer_functions. The frame is finished when it returns.
bool cpu_draw(renderer *base, const render_frame *frame, failure *why);

#endif
