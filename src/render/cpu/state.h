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

    // These are the last frame's. A plane that it did not keep is null.
    vec4 *sky_directions, *shown_sky_directions;
    void *planes[PLANE_COUNT];
    bool has_size, has_frame; // The first is false after a resize has failed.
    gnr_stats stats;
} cpu_renderer;

static inline size_t cpu_plane_bytes(const cpu_renderer *r, uint32_t plane) {
    return (size_t)r->setup.width * r->setup.height * plane_pixel_bytes(plane);
}

// Allocates these planes and frees the others. Returns false if memory runs out.
bool cpu_keep_planes(cpu_renderer *r, plane_set planes);

// This is one of the renderer_functions. The frame is finished when it returns.
bool cpu_draw(renderer *base, const render_frame *frame, failure *why);

#endif
