// Reads a finished frame's statistics and pixels back to the CPU.
#include "render/vulkan/state.h"

#define MOST_RELAYED_BYTES ((uint64_t)64 << 20)

static gn_result add_times(vulkan_renderer *r, const gn_stats *library) {
    gnr_stats *stats = &r->so_far;
    double intervals[INTERVAL_COUNT];
    TRY(pass_timer_read(&r->w, &r->timer, intervals));
    for (int i = 0; i < INTERVAL_COUNT; i++)
        stats->frame_ms += intervals[i];
    stats->pass_ms[GNR_PASS_UPDATE] += intervals[INTERVAL_UPDATE];
    stats->pass_ms[GNR_PASS_VISIBILITY] += intervals[INTERVAL_VISIBILITY];
    stats->pass_ms[GNR_PASS_LIGHT_LISTS] += library->light_lists_ms;
    stats->pass_ms[GNR_PASS_SHADOWS] += library->shadows_ms;
    stats->pass_ms[GNR_PASS_SKY] += library->sum_ms;
    stats->pass_ms[GNR_PASS_SHADING] += intervals[INTERVAL_SHADING];

    double lights_ms =
        library->light_lists_ms + library->shadows_ms + library->sum_ms + intervals[INTERVAL_SHADING];
    timing piece = {
        r->submitted.work,
        {[STAGE_CAMERA] = intervals[INTERVAL_VISIBILITY] / 1000, [STAGE_LIGHTS] = lights_ms / 1000},
        library->covered_pixels};
    speed_learn(&r->speed, &piece, r->submitted.is_opaque);
    timing_add(&r->timed_so_far, &piece);
    // Cascades have one timer, which a series' next frame is using.
    if (!r->submitted.has_shadows || r->series)
        return GN_SUCCESS;
    return cascades_add_time(&r->w, &r->cascades, &stats->pass_ms[GNR_PASS_SHADOWS]);
}

static void count_memory(const vulkan_renderer *r, const gn_stats *library,
                         uint64_t bytes[GNR_MEMORY_COUNT]) {
    for (int use = 0; use < GNR_MEMORY_COUNT; use++)
        bytes[use] += r->w.memory_bytes[use];
    bytes[GNR_MEMORY_GEOMETRY] += library->geometry_bytes;
    bytes[GNR_MEMORY_TREES] += library->tree_bytes;
    bytes[GNR_MEMORY_LISTS] += library->list_bytes;
    bytes[GNR_MEMORY_MASK] += library->mask_bytes;
}

static void add_counts(vulkan_renderer *r, const gn_stats *library) {
    gnr_stats *stats = &r->so_far;
    stats->shadow_rays += library->shadow_rays;
    stats->sky_rays += library->sum_rays;
    stats->covered_pixels += r->submitted.ends_region ? library->covered_pixels : 0;
    if (r->submitted.counts_draws) {
        stats->instances_drawn = ((const frame_counts *)r->counts->mapped)->instances_drawn;
        stats->instances_culled = r->raster.list.instance_count - stats->instances_drawn;
    }
}

// The piece must be in the newest frame that libgnomon knows to have finished.
static gn_result add_piece(vulkan_renderer *r) {
    if (!r->submitted.is_pending)
        return GN_SUCCESS;
    gn_stats library = gn_default_stats();
    if (r->submitted.has_centres)
        TRY(queue_read_stats(r->w.queue, r->centre_view, &library));
    if (r->submitted.has_samples)
        TRY(queue_read_stats(r->w.queue, r->view, &library));
    else
        library.covered_pixels = ((const frame_counts *)r->counts->mapped)->covered_centres;
    r->submitted.is_pending = false;
    add_counts(r, &library);
    return add_times(r, &library);
}

static void swap_with_earlier(vulkan_renderer *r) {
    struct earlier_frame other = r->earlier;
    r->earlier = (struct earlier_frame){r->submitted, r->timer, r->counts, r->timed_so_far};
    r->submitted = other.submitted;
    r->timer = other.timer;
    r->counts = other.counts;
    r->timed_so_far = other.timed_so_far;
}

_Static_assert(FRAMES_IN_FLIGHT == 2, "a frame's beginning finishes the one before the last");

static gn_result check_earlier(vulkan_renderer *r) {
    if (!r->earlier.submitted.is_pending)
        return GN_SUCCESS;
    swap_with_earlier(r);
    gn_result result = add_piece(r);
    pieces_end_frame(r, &r->timed_so_far);
    swap_with_earlier(r);
    return result;
}

gn_result renderer_begin_figures(vulkan_renderer *r) {
    if (r->series_index > 0) {
        TRY(check_earlier(r));
        if (!r->earlier.counts)
            TRY(workspace_range(&r->w, GPU_HEAP_READBACK, GNR_MEMORY_STAGING, sizeof(frame_counts),
                                &r->earlier.counts));
        if (r->earlier.timer.interval_count == 0)
            TRY(pass_timer_create(&r->w, INTERVAL_COUNT, &r->earlier.timer));
        swap_with_earlier(r);
    }
    r->submitted.is_pending = false;
    r->so_far = (gnr_stats){.instances_drawn = r->instances.roster.count - r->instances.roster.removed_count};
    r->timed_so_far = (timing){0};
    return GN_SUCCESS;
}

// Once both have finished, libgnomon reports only the later. An empty frame makes it report the earlier
// first.
gn_result renderer_wait(vulkan_renderer *r) {
    if (r->earlier.submitted.is_pending) {
        TRY(workspace_begin(&r->w));
        TRY(workspace_end(&r->w, check_earlier(r)));
    }
    TRY(queue_wait(r->w.queue));
    return add_piece(r);
}

gn_result renderer_wait_for_frame(vulkan_renderer *r) {
    REQUIRE(r->w.g, r->has_frame, "no frame has been drawn");
    TRY(renderer_wait(r));
    pieces_end_frame(r, &r->timed_so_far);
    return GN_SUCCESS;
}

static gn_result finish(vulkan_renderer *r, gnr_stats *stats) {
    TRY(renderer_wait_for_frame(r));
    *stats = r->so_far;
    gn_stats library = gn_default_stats();
    TRY(gn_get_stats(r->view, &library));
    count_memory(r, &library, stats->memory_bytes);
    if (r->centre_view) {
        TRY(gn_get_stats(r->centre_view, &library));
        stats->memory_bytes[GNR_MEMORY_LISTS] += library.list_bytes + library.mask_bytes;
    }
    return GN_SUCCESS;
}

bool vulkan_finish(renderer *base, gnr_stats *stats, failure *why) {
    vulkan_renderer *r = (vulkan_renderer *)base;
    return vulkan_explain(r->device, finish(r, stats), why);
}

// Copies what the device holds of a plane, which is `region`, to its place in a whole picture.
static gn_result read_region(vulkan_renderer *r, const plane *p, rectangle region, char *picture) {
    workspace *w = &r->w;
    size_t row_bytes = (size_t)region.size.x * p->pixel_bytes, pitch = (size_t)p->size.x * p->pixel_bytes;
    uint32_t most_rows = (uint32_t)(min_u64(MOST_RELAYED_BYTES, pieces_budget(r)) / row_bytes);
    picture += region.corner.y * pitch + (size_t)region.corner.x * p->pixel_bytes;
    for (uint32_t first = 0, rows; first < region.size.y; first += rows) {
        rows = min_u32(most_rows, region.size.y - first);
        TRY(workspace_fit(w, GPU_HEAP_READBACK, rows * row_bytes, &r->relay));
        TRY(workspace_begin(w));
        gn_gpu_copy(w->g, w->commands, p->range, first * row_bytes, r->relay, 0, rows * row_bytes);
        gn_gpu_barrier_to_host(w->g, w->commands);
        TRY(workspace_end(w, GN_SUCCESS));
        TRY(renderer_wait(r));
        for (uint32_t row = 0; row < rows; row++)
            memcpy(picture + (first + row) * pitch, r->relay->mapped + row * row_bytes, row_bytes);
    }
    return GN_SUCCESS;
}

gn_result renderer_spill_region(vulkan_renderer *r, rectangle region) {
    for (const plane *p = r->shading.planes; p < r->shading.planes + PLANE_COUNT; p++)
        if (p->spilled)
            TRY(read_region(r, p, region, p->spilled));
    return GN_SUCCESS;
}

static gn_result read_pixels(vulkan_renderer *r, const plane *p, void *pixels) {
    REQUIRE(r->w.g, r->has_frame, "no frame has been drawn");
    if (p->spilled)
        memcpy(pixels, p->spilled, count_pixels(p->size) * p->pixel_bytes);
    else
        TRY(read_region(r, p, (rectangle){.size = p->size}, pixels));
    return renderer_wait_for_frame(r);
}

bool vulkan_read(renderer *base, uint32_t number, void *pixels, failure *why) {
    vulkan_renderer *r = (vulkan_renderer *)base;
    return vulkan_explain(r->device, read_pixels(r, &r->shading.planes[number], pixels), why);
}

render_picture vulkan_get_picture(const renderer *base) {
    const plane *p = &((const vulkan_renderer *)base)->shading.planes[presented_plane(base->planes)];
    return p->spilled ? (render_picture){.pixels = (const uint8_t *)p->spilled}
                      : (render_picture){.address = p->range->address};
}
