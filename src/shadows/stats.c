// A view keeps one more report than there are frames in flight, so the newest finished one is never in use.
#include "shadows/view.h"

gn_result gn_open_report(gn_view *view, view_report **report) {
    gpu *g = view->g;
    view_report *chosen = &view->reports[0];
    for (uint32_t i = 1; i <= g->host.frames_in_flight && chosen->frame != g->frame; i++)
        if (view->reports[i].frame == g->frame || view->reports[i].frame < chosen->frame)
            chosen = &view->reports[i];
    if (!chosen->readback)
        TRY(gn_gpu_allocate(g, GPU_HEAP_READBACK, sizeof(report_counters), &view->list_bytes,
                            &chosen->readback));
    if (view->desc.timed && !chosen->readback->queries)
        TRY(gn_gpu_create_queries(g, chosen->readback, VK_QUERY_TYPE_TIMESTAMP, STAMP_COUNT));
    if (chosen->frame != g->frame) {
        *chosen = (view_report){.frame = g->frame, .readback = chosen->readback};
        ((report_counters *)chosen->readback->mapped)->unfinished_tasks = 0;
    }
    *report = chosen;
    return GN_SUCCESS;
}

void gn_report_sum(const recording *r, summed_side side) {
    gn_gpu_copy(r->g, r->commands, r->counters, 0, r->report->readback,
                offsetof(report_counters, sums) + side * sizeof(frame_counters), sizeof(frame_counters));
    gn_gpu_barrier_to_host(r->g, r->commands);
}

static const view_report *newest_finished(const gn_view *view) {
    const view_report *newest = NULL;
    for (size_t i = 0; i < COUNT_OF(view->reports); i++) {
        const view_report *report = &view->reports[i];
        if (report->frame > (newest ? newest->frame : 0) && report->frame <= view->g->finished_frame)
            newest = report;
    }
    return newest;
}

static gn_result add_sum(const gpu *g, const view_report *report, summed_side side, gn_stats *stats) {
    if (!report->has_sum[side])
        return GN_SUCCESS;
    const report_counters *counters = (const report_counters *)report->readback->mapped;
    for (uint32_t i = 0; i < RAY_COUNTERS; i++)
        stats->sum_rays += counters->sums[side].rays[i];
    double time = 0;
    if (report->readback->queries)
        TRY(gn_gpu_read_times(g, report->readback->queries, sum_start_stamp(side), 1, &time));
    stats->sum_ms += time;
    return GN_SUCCESS;
}

static gn_result read_report(const gpu *g, const view_report *report, gn_stats *stats) {
    const report_counters *counters = (const report_counters *)report->readback->mapped;
    stats->unfinished_walks = counters->unfinished_tasks;
    TRY(add_sum(g, report, SIDE_SEEN, stats));
    TRY(add_sum(g, report, SIDE_FAR, stats));
    if (!report->has_shadows)
        return GN_SUCCESS;
    stats->lights = report->lights;
    stats->lights_without_shadow = report->lights_without_shadow;
    stats->covered_pixels = counters->shadows.covered_pixels;
    for (uint32_t i = 0; i < RAY_COUNTERS; i++)
        stats->shadow_rays += counters->shadows.rays[i];
    VkQueryPool queries = report->readback->queries;
    double times[STAMP_TRACED] = {0};
    if (queries)
        TRY(gn_gpu_read_times(g, queries, STAMP_START, STAMP_TRACED, times));
    stats->light_lists_ms = times[STAMP_START];
    stats->shadows_ms = times[STAMP_LISTED];
    return GN_SUCCESS;
}

gn_result gn_get_stats(const gn_view *view, gn_stats *stats) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    const gpu *g = view->g;
    gn_stats s = gn_default_stats();
    TRY(GPU_READ_DESC(g, &s, stats));
    s = (gn_stats){.size = s.size,
                   .tracer = view->world->tracer,
                   .geometry_bytes = view->world->geometry_bytes,
                   .tree_bytes = view->world->tree_bytes,
                   .list_bytes = view->list_bytes,
                   .mask_bytes = view->mask_bytes,
                   .staging_bytes = g->staging_bytes,
                   .pipelines = g->pipeline_count};
    const view_report *report = newest_finished(view);
    if (report)
        TRY(read_report(g, report, &s));
    memcpy(stats, &s, s.size);
    return GN_SUCCESS;
}
