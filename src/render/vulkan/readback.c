// Reads a finished frame's statistics and pixels back to the CPU.
#include "render/vulkan/state.h"

static gn_result add_times(const renderer *r, const gn_stats *library, gnr_stats *stats) {
    double intervals[INTERVAL_COUNT];
    TRY(pass_timer_read(&r->w, &r->timer, intervals));
    for (int i = 0; i < INTERVAL_COUNT; i++)
        stats->frame_ms += intervals[i];
    stats->pass_ms[GNR_PASS_UPDATE] += intervals[INTERVAL_UPDATE];
    stats->pass_ms[GNR_PASS_VISIBILITY] += intervals[INTERVAL_VISIBILITY];
    stats->pass_ms[GNR_PASS_LIGHT_LISTS] += library->light_lists_ms;
    stats->pass_ms[GNR_PASS_SHADOWS] += library->shadows_ms;
    stats->pass_ms[GNR_PASS_SHADING] += intervals[INTERVAL_SHADING];
    return cascades_add_time(&r->w, &r->cascades, &stats->pass_ms[GNR_PASS_SHADOWS]);
}

static void count_memory(const renderer *r, const gn_stats *library, uint64_t bytes[GNR_MEMORY_COUNT]) {
    for (int use = 0; use < GNR_MEMORY_COUNT; use++)
        bytes[use] += r->w.memory_bytes[use];
    bytes[GNR_MEMORY_GEOMETRY] += library->geometry_bytes;
    bytes[GNR_MEMORY_TREES] += library->tree_bytes;
    bytes[GNR_MEMORY_LISTS] += library->list_bytes;
    bytes[GNR_MEMORY_MASK] += library->mask_bytes;
}

gn_result renderer_finish_layer(renderer *r, gnr_stats *stats) {
    TRY(queue_wait(r->w.queue));
    gn_stats library = gn_default_stats();
    TRY(gn_get_stats(r->view, &library));
    const frame_counts *counts = (const frame_counts *)r->counts->mapped;
    if (library.unfinished_walks || counts->cut_off_pixels)
        return GPU_FAIL(r->w.g, GN_ERROR_UNSUPPORTED,
                        "the scene is too heavy for this driver, whose limit on loops cut %s short",
                        library.unfinished_walks ? "some rays" : "the sum of the lights");
    stats->shadow_rays += library.shadow_rays;
    stats->covered_pixels = library.covered_pixels;
    stats->instances_drawn = is_traced(r) ? r->instances.s->instance_count : counts->instances_drawn;
    stats->instances_culled = is_traced(r) ? 0 : r->raster.list.instance_count - counts->instances_drawn;
    return add_times(r, &library, stats);
}

static gn_result finish(renderer *r, gnr_stats *stats) {
    REQUIRE(r->w.g, r->has_frame, "no frame has been drawn");
    *stats = r->so_far;
    TRY(renderer_finish_layer(r, stats));
    gn_stats library = gn_default_stats();
    TRY(gn_get_stats(r->view, &library));
    count_memory(r, &library, stats->memory_bytes);
    return GN_SUCCESS;
}

bool render_finish(renderer *r, gnr_stats *stats, failure *why) {
    gnr_stats unwanted;
    return renderer_explain(r, finish(r, stats ? stats : &unwanted), why);
}

static gn_result read_pixels(renderer *r, bool is_linear, void *pixels) {
    workspace *w = &r->w;
    VkDeviceSize size = count_pixels(&r->setup) * (is_linear ? sizeof(vec4) : sizeof(u32));
    REQUIRE(w->g, r->has_frame, "no frame has been drawn");
    REQUIRE(w->g, !is_linear || r->shading.picture.linear, "the frame was drawn without keeps_linear");
    TRY(workspace_fit(w, GPU_HEAP_READBACK, size, &r->copy));
    TRY(workspace_begin(w));
    gn_gpu_copy(w->g, w->commands, is_linear ? r->shading.linear : r->shading.pixels, 0, r->copy, 0, size);
    gn_gpu_barrier_to_host(w->g, w->commands);
    TRY(workspace_end(w, GN_SUCCESS));
    TRY(renderer_finish_layer(r, &(gnr_stats){0}));
    memcpy(pixels, r->copy->mapped, size);
    return GN_SUCCESS;
}

bool render_read(renderer *r, uint8_t *pixels, failure *why) {
    return renderer_explain(r, read_pixels(r, false, pixels), why);
}

bool render_read_linear(renderer *r, float *pixels, failure *why) {
    return renderer_explain(r, read_pixels(r, true, pixels), why);
}

render_picture render_get_picture(const renderer *r) {
    const gpu_range *picture = r->shading.pixels;
    return (render_picture){picture->buffer, picture->offset, picture->address};
}
