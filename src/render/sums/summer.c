#include "base/integers.h"
#include "render/cpu/cpu.h"
#include "render/sums/backend.h"
#include "render/sums/order.h"
#include "render/vulkan/vulkan.h"

#include <stdlib.h>

#define MOST_BATCH_POINTS (1u << 21)

summer *summer_create(render_device *device, const scene *s, gnr_tracer tracer, failure *why) {
    if (device->info.is_native)
        return cpu_check_tracer(tracer, why) ? cpu_create_summer(&device->info, s, why) : NULL;
    failure_set(why, "%s cannot run studies", device->info.name);
    return NULL;
}

void summer_destroy(summer *s) {
    if (s)
        s->functions->destroy(s);
}

gnr_tracer summer_get_tracer(const summer *s) {
    return s->tracer;
}

uint64_t summer_count_rays(const summer *s) {
    return s->rays;
}

bool sum_batch_report(const sum_batch *batch, double done, failure *why) {
    const sum_job *job = batch->job;
    double share = batch->done_before + done * (batch->done_after - batch->done_before);
    return !job->progress || job->progress(job->user, share) || FAIL(why, "the study was cancelled");
}

static bool run_batches(summer *s, const sum_job *job, uint32_t batch_size, uint32_t *order, failure *why) {
    for (uint32_t first = 0; first < job->point_count; first += batch_size) {
        uint32_t count = min_u32(batch_size, job->point_count - first);
        if (!order_points(job, first, count, order))
            return FAIL(why, "out of memory");
        sum_batch batch = {.job = job,
                           .points = order,
                           .count = count,
                           .done_before = (double)first / job->point_count,
                           .done_after = (double)(first + count) / job->point_count};
        if (!s->functions->run(s, &batch, why))
            return false;
    }
    return true;
}

bool summer_run(summer *s, const sum_job *job, failure *why) {
    uint32_t batch_size = divide_up(job->point_count, divide_up(job->point_count, MOST_BATCH_POINTS));
    uint32_t *order = malloc(batch_size * sizeof *order);
    bool is_done = order ? run_batches(s, job, batch_size, order, why) : FAIL(why, "out of memory");
    free(order);
    return is_done;
}
