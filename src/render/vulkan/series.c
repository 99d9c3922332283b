// Draws a series with all its stages at work together. While the host records one frame, the GPU draws the
// one before and sends it to a ring of readback buffers, and threads copy earlier ones to the host's arrays.
#include "render/common/copier.h"
#include "render/vulkan/state.h"

typedef struct ring {
    copier copier;
    copy_job jobs[SERIES_SLOTS][PLANE_COUNT]; // Each slot has one for each target.
} ring;

static size_t frame_bytes(const vulkan_renderer *r, const render_series *series) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < series->target_count; i++)
        bytes += target_view_bytes(&r->setup, &series->targets[i]);
    return bytes;
}

// A transfer queue could overlap this with the next frame, but on an H200 it gains nothing.
gn_result series_record_readback(vulkan_renderer *r) {
    workspace *w = &r->w;
    gpu_range **slot = &r->slots[r->series_index % SERIES_SLOTS];
    TRY(workspace_fit(w, GPU_HEAP_READBACK, frame_bytes(r, r->series), slot));
    gn_gpu_barrier(w->g, w->commands);
    size_t offset = 0;
    for (uint32_t i = 0; i < r->series->target_count; i++) {
        const gnr_target *t = &r->series->targets[i];
        size_t bytes = target_view_bytes(&r->setup, t);
        gn_gpu_copy(w->g, w->commands, r->shading.planes[plane_number(t->output, t->format)].range, 0, *slot,
                    offset, bytes);
        offset += bytes;
    }
    return GN_SUCCESS;
}

// The GPU must have finished the frame.
static void start_copies(const vulkan_renderer *r, ring *copies, uint32_t index) {
    const char *from = r->slots[index % SERIES_SLOTS]->mapped;
    for (uint32_t i = 0; i < r->series->target_count; i++) {
        const gnr_target *t = &r->series->targets[i];
        copy_job *job = &copies->jobs[index % SERIES_SLOTS][i];
        *job = (copy_job){
            .to = target_view(&r->setup, t, index), .from = from, .bytes = target_view_bytes(&r->setup, t)};
        copier_add(&copies->copier, job);
        from += job->bytes;
    }
}

static void finish_copies(const vulkan_renderer *r, ring *copies, uint32_t slot) {
    for (uint32_t i = 0; i < r->series->target_count; i++)
        copier_finish(&copies->copier, &copies->jobs[slot][i]);
}

// A frame cannot begin until the one FRAMES_IN_FLIGHT before it has finished, so nothing else waits for the
// GPU. The threads start once the GPU has work.
static bool draw_frames(vulkan_renderer *r, ring *copies, failure *why) {
    const render_series *series = r->series;
    for (uint32_t index = 0; index < series->count; index++) {
        finish_copies(r, copies, index % SERIES_SLOTS);
        r->series_index = index;
        if (!series->draw(series->user, index, why))
            return false;
        if (index == 0)
            copier_start(&copies->copier, series->threads, (uint64_t)series->count * frame_bytes(r, series));
        if (index >= FRAMES_IN_FLIGHT)
            start_copies(r, copies, index - FRAMES_IN_FLIGHT);
    }
    if (!vulkan_explain(r->device, renderer_wait_for_frame(r), why))
        return false;
    for (uint32_t left = min_u32(series->count, FRAMES_IN_FLIGHT); left > 0; left--)
        start_copies(r, copies, series->count - left);
    return true;
}

// If the ring fits the budget, no plane is spilled.
bool vulkan_draw_series(renderer *base, const render_series *series, failure *why) {
    vulkan_renderer *r = (vulkan_renderer *)base;
    if (frame_bytes(r, series) > pieces_budget(r) / SERIES_SLOTS)
        return render_draw_in_turn(base, series, why);
    ring copies = {.copier = COPIER_INITIALIZER};
    r->series = series;
    bool ok = draw_frames(r, &copies, why);
    for (uint32_t slot = 0; slot < SERIES_SLOTS; slot++)
        finish_copies(r, &copies, slot);
    copier_destroy(&copies.copier);
    r->series = NULL;
    r->series_index = 0;
    r->earlier.submitted.is_pending = false;
    return ok;
}
