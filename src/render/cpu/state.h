// The CPU renderer's state, which renderer.c, frame.c and batch.c share.
#ifndef GNOMON_CPU_STATE_H
#define GNOMON_CPU_STATE_H

#include "render/backend.h"
#include "render/cpu/resident/bvh.h"
#include "render/cpu/resident/lights.h"

typedef struct cpu_worker {
    void *scratch; // It is null until the worker first draws.
    cpu_tally tally;
} cpu_worker;

#define MOST_READY_FRAMES 128u

// All that the threads read of a frame, but for what the frames of a batch share.
typedef struct ready_frame {
    cpu_frame record;
    plane_record planes[PLANE_COUNT];
    cpu_lights lights; // A batch's first frame has the renderer's.
    vec4 *sky_directions, *shown_sky_directions;
} ready_frame;

typedef struct cpu_renderer {
    renderer base;
    gnr_renderer_desc setup;
    holdings held;
    cpu_instances instances;
    cpu_bvh bvh;
    cpu_lights lights;
    uint32_t threads;
    cpu_worker *workers;
    uint32_t worker_count; // Those that drew the last batch.

    ready_frame ready[MOST_READY_FRAMES];
    uint32_t ready_count;
    const render_series *series; // It is null outside one.
    uint32_t series_index;

    // These are the last frame's. A plane that it did not keep is null.
    char *planes[PLANE_COUNT];
    bool has_size, has_frame; // The first is false after a resize has failed.
    gnr_stats stats;
} cpu_renderer;

static inline size_t cpu_plane_bytes(const cpu_renderer *r, uint32_t plane) {
    return (size_t)r->setup.width * r->setup.height * plane_pixel_bytes(plane);
}

// Draws the frames that are ready, and tells `frame`'s listener of the progress.
bool cpu_draw_batch(cpu_renderer *r, const render_frame *frame, failure *why);
bool cpu_batch_is_full(const cpu_renderer *r);

// These are renderer_functions. Outside a series, the frame is finished when the first returns.
bool cpu_draw(renderer *base, const render_frame *frame, failure *why);
bool cpu_draw_series(renderer *base, const render_series *series, failure *why);

#endif
