// What a finished frame gives the CPU: its figures and its pixels.
#include "render/vulkan/state.h"

static gn_result add_times(const renderer *r, const gn_stats *library, render_stats *stats) {
    double stages[STAGE_COUNT] = {0};
    if (r->counts->queries)
        TRY(gn_gpu_read_times(r->b.g, r->counts->queries, 0, STAGE_COUNT, stages));
    for (int i = 0; i < STAGE_COUNT; i++)
        stats->frame_ms += stages[i];
    stats->pass_ms[RENDER_PASS_UPDATE] += stages[STAGE_UPDATE];
    stats->pass_ms[RENDER_PASS_VISIBILITY] += stages[STAGE_VISIBILITY];
    stats->pass_ms[RENDER_PASS_LIGHT_LISTS] += library->light_lists_ms;
    stats->pass_ms[RENDER_PASS_SHADOWS] += library->shadows_ms;
    if (r->shading.look.mapped_light != NO_LIGHT)
        stats->pass_ms[RENDER_PASS_SHADOWS] += stages[STAGE_SHADOW_MAP] + stages[STAGE_MAP_LOOKUP];
    stats->pass_ms[RENDER_PASS_SHADING] += stages[STAGE_SHADING];
    return GN_SUCCESS;
}

static void count_memory(const renderer *r, const gn_stats *library, uint64_t bytes[RENDER_MEMORY_COUNT]) {
    for (int use = 0; use < RENDER_MEMORY_COUNT; use++)
        bytes[use] += r->b.memory_bytes[use];
    bytes[RENDER_MEMORY_GEOMETRY] += library->geometry_bytes;
    bytes[RENDER_MEMORY_TREES] += library->tree_bytes;
    bytes[RENDER_MEMORY_LISTS] += library->list_bytes;
    bytes[RENDER_MEMORY_MASK] += library->mask_bytes;
}

gn_result renderer_finish_layer(renderer *r, render_stats *stats) {
    TRY(queue_wait(r->b.queue));
    gn_stats library = gn_default_stats();
    TRY(gn_get_stats(r->view, &library));
    const frame_counts *counts = (const frame_counts *)r->counts->mapped;
    if (library.unfinished_walks || counts->unfinished_tiles)
        return GPU_FAIL(r->b.g, GN_ERROR_UNSUPPORTED,
                        "the scene is too heavy for this driver, whose limit on loops cut %s short",
                        library.unfinished_walks ? "some rays" : "the sum of the lights");
    stats->shadow_rays += library.shadow_rays;
    stats->covered_pixels = library.covered_pixels;
    stats->instances_drawn = is_traced(r) ? r->instances.s->instance_count : counts->instances_drawn;
    stats->instances_culled = is_traced(r) ? 0 : r->raster.list.instance_count - counts->instances_drawn;
    return add_times(r, &library, stats);
}

static gn_result finish(renderer *r, render_stats *stats) {
    REQUIRE(r->b.g, r->has_frame, "no frame has been drawn");
    *stats = r->so_far;
    TRY(renderer_finish_layer(r, stats));
    gn_stats library = gn_default_stats();
    TRY(gn_get_stats(r->view, &library));
    count_memory(r, &library, stats->memory_bytes);
    return GN_SUCCESS;
}

bool render_finish(renderer *r, render_stats *stats, failure *why) {
    render_stats unwanted;
    return renderer_explain(r, finish(r, stats ? stats : &unwanted), why);
}

static gn_result read_pixels(renderer *r, bool is_linear, void *pixels) {
    backend *b = &r->b;
    VkDeviceSize size = count_pixels(&r->setup) * (is_linear ? sizeof(vec4) : sizeof(u32));
    REQUIRE(b->g, r->has_frame, "no frame has been drawn");
    REQUIRE(b->g, !is_linear || r->shading.look.linear, "the frame was drawn without keeps_linear");
    TRY(backend_fit(b, GPU_HEAP_READBACK, size, &r->copy));
    TRY(backend_begin(b));
    gn_gpu_copy(b->g, b->commands, is_linear ? r->shading.linear : r->shading.picture, 0, r->copy, 0, size);
    gn_gpu_barrier_to_host(b->g, b->commands);
    TRY(backend_end(b, GN_SUCCESS));
    TRY(renderer_finish_layer(r, &(render_stats){0}));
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
    const gpu_range *picture = r->shading.picture;
    return (render_picture){picture->buffer, picture->offset, picture->address};
}
