#include "render/vulkan/device/timer.h"

gn_result pass_timer_create(workspace *w, uint32_t interval_count, pass_timer *timer) {
    if (w->queue->vulkan->has_timestamps) {
        gpu_range *owner;
        TRY(workspace_range(w, GPU_HEAP_READBACK, GNR_MEMORY_STAGING, 0, &owner));
        TRY(gn_gpu_create_queries(w->g, owner, VK_QUERY_TYPE_TIMESTAMP, interval_count + 1));
        timer->pool = owner->queries;
    }
    timer->interval_count = interval_count;
    return GN_SUCCESS;
}

void pass_timer_mark(const workspace *w, const pass_timer *timer, uint32_t interval) {
    if (!timer->pool)
        return;
    if (interval == 0)
        w->g->vk.CmdResetQueryPool(w->commands, timer->pool, 0, timer->interval_count + 1);
    w->g->vk.CmdWriteTimestamp(w->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->pool, interval);
}

gn_result pass_timer_read(const workspace *w, const pass_timer *timer, double *intervals) {
    memset(intervals, 0, timer->interval_count * sizeof *intervals);
    return timer->pool ? gn_gpu_read_times(w->g, timer->pool, 0, timer->interval_count, intervals)
                       : GN_SUCCESS;
}
