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
    summer *made = vulkan_create_summer(device->vulkan, s, &sites, tracer, why);
    if (made) {
        made->scene = s;
        made->threads = device->threads;
    }
    return made;
}

void summer_destroy(summer *s) {
    if (s && s->searcher)
        s->searcher->functions->destroy(s->searcher);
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

// A window is a run of the job's points. Those of each site in it make one batch.
typedef struct window {
    uint32_t first, count;
    uint8_t *sites;
    uint32_t *chosen, *ordered;
} window;

static bool run_window(summer *s, const window *w, sum_batch *batch, failure *why) {
    const sum_job *job = batch->job;
    for (size_t i = 0; i < w->count; i++)
        w->sites[i] =
            (uint8_t)nearest_site(&s->sites, dvec3_from_doubles(job->positions + 3 * (w->first + i)));
    batch->points = w->ordered;
    for (batch->site = 0; batch->site < s->sites.count; batch->site++) {
        batch->count = 0;
        for (uint32_t i = 0; i < w->count; i++)
            if (w->sites[i] == batch->site)
                w->chosen[batch->count++] = w->first + i;
        if (batch->count == 0)
            continue;
        if (!order_points(job->positions, w->chosen, batch->count, w->ordered))
            return FAIL(why, "out of memory");
        batch->done_before = batch->done_after;
        batch->done_after = fmin(batch->done_before + (double)batch->count / job->point_count, 1);
        if (!s->functions->run(s, batch, why))
            return false;
    }
    return true;
}

static summer *searcher_of(summer *s, failure *why) {
    if (s->tracer == GNR_TRACER_EMBREE)
        return s;
    if (!s->searcher)
        s->searcher = cpu_create_summer(&(gnr_device_info){.threads = s->threads}, s->scene, &s->sites, why);
    return s->searcher;
}

bool summer_run(summer *s, const sum_job *job, failure *why) {
    s = job->search ? searcher_of(s, why) : s;
    if (!s)
        return false;
    uint32_t size = divide_up(job->point_count, divide_up(job->point_count, MOST_BATCH_POINTS));
    window w = {.sites = malloc(size),
                .chosen = malloc(size * sizeof *w.chosen),
                .ordered = malloc(size * sizeof *w.ordered)};
    bool ok = (w.sites && w.chosen && w.ordered) || FAIL(why, "out of memory");
    for (sum_batch batch = {.job = job}; ok && w.first < job->point_count; w.first += w.count) {
        w.count = min_u32(size, job->point_count - w.first);
        ok = run_window(s, &w, &batch, why);
    }
    free(w.sites);
    free(w.chosen);
    free(w.ordered);
    return ok;
}
