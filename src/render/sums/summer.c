#include "base/integers.h"
#include "render/cpu/cpu.h"
#include "render/sums/backend.h"
#include "render/sums/order.h"
#include "render/vulkan/vulkan.h"

#include <stdlib.h>

#define MOST_BATCH_POINTS (1u << 21)

summer *summer_create(render_device *device, const scene *s, gnr_tracer tracer, failure *why) {
    site_list sites;
    if (!find_sites(s, &sites)) {
        failure_set(why, "out of memory");
        return NULL;
    }
    if (device->info.is_native)
        return cpu_check_tracer(tracer, why) ? cpu_create_summer(&device->info, s, &sites, why) : NULL;
    return vulkan_create_summer(device->vulkan, s, &sites, tracer, why);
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

// `scratch` has room for two batches.
static bool run_site(summer *s, sum_batch *batch, uint32_t batch_size, uint32_t *scratch, failure *why) {
    const sum_job *job = batch->job;
    uint32_t *ordered = scratch + batch_size;
    batch->points = ordered;
    for (size_t next = 0; next < job->point_count;) {
        for (batch->count = 0; next < job->point_count && batch->count < batch_size; next++)
            if (nearest_site(&s->sites, dvec3_from_doubles(job->positions + 3 * next)) == batch->site)
                scratch[batch->count++] = (uint32_t)next;
        if (batch->count == 0)
            break;
        if (!order_points(job->positions, scratch, batch->count, ordered))
            return FAIL(why, "out of memory");
        batch->done_before = batch->done_after;
        batch->done_after = fmin(batch->done_before + (double)batch->count / job->point_count, 1);
        if (!s->functions->run(s, batch, why))
            return false;
    }
    return true;
}

bool summer_run(summer *s, const sum_job *job, failure *why) {
    uint32_t batch_size = divide_up(job->point_count, divide_up(job->point_count, MOST_BATCH_POINTS));
    uint32_t *scratch = malloc(batch_size * sizeof(uint32_t[2]));
    bool ok = scratch || FAIL(why, "out of memory");
    for (sum_batch batch = {.job = job}; ok && batch.site < s->sites.count; batch.site++)
        ok = run_site(s, &batch, batch_size, scratch, why);
    free(scratch);
    return ok;
}
