#include "shadows/beam/fan.h"

#include "shadows/beam/beam.h"
#include "shadows/pages.h"
#include "shadows/tints/tints.h"

#define MOST_FAN_RAYS 64
#define LEAST_FAN_SAMPLES 4 // All the classes together would show fewer as bands.

static const uint32_t fan_code[] = {
#include "fan.comp.inc"
};
static const uint32_t tinted_fan_code[] = {
#include "tinted_fan.inc"
};

// One subgroup takes as much of a class as it can. Most tiles have a few more surfaces than pixels, and those
// few would otherwise cost walks of their own.
static uint32_t rays_of_a_task(const recording *r) {
    uint32_t in_class = GNI_TILE_PIXELS * r->frame.header.samples / FAN_CLASSES;
    return min_u32(min_u32(r->g->lanes * MOST_RAYS_OF_A_LANE, MOST_FAN_RAYS), in_class);
}

void gn_plan_fans(recording *r) {
    r->job_plans[JOBS_FANS] = (job_plan){.jobs = (uint32_t)r->soft_tiles,
                                         .items = GNI_TILE_PIXELS * r->frame.header.samples,
                                         .task_items = rays_of_a_task(r),
                                         .group_teams = 1};
}

gn_result gn_reserve_fans(recording *r) {
    if (r->job_plans[JOBS_FANS].jobs == 0)
        return GN_SUCCESS;
    return gn_reserve_zeros(r, VIEW_FANS, r->soft_tiles, sizeof(fan_record), &r->frame.fans);
}

gn_result gn_trace_fans(recording *r, bool is_filtered) {
    uint32_t samples = min_u32(r->penumbra_rays, MAX_FAN_SAMPLES);
    if (is_filtered)
        samples = max_u32(samples, LEAST_FAN_SAMPLES);
    uint32_t passes = divide_up(r->penumbra_rays, MAX_DISC_SAMPLES);
    // With the filter each surface has the rays of all the classes, so half as many of its own are enough.
    if (!is_filtered && r->penumbra_rays > MAX_FAN_SAMPLES)
        passes *= MAX_DISC_SAMPLES / MAX_FAN_SAMPLES;
    gpu_shader shader = meets_tints(r, KERNEL_SOFT) ? GPU_SHADER(tinted_fan_code) : GPU_SHADER(fan_code);
    gpu_kernel kernel = gn_bundle_kernel(r, shader, false);
    kernel.constants[CONSTANT_FEATURES] |= FEATURE_SOFT | FEATURE_FAN | gn_glass_features(r, KERNEL_SOFT);
    kernel.constants[CONSTANT_RAYS] = divide_up(rays_of_a_task(r), r->g->lanes);
    kernel.constants[CONSTANT_DISC_SAMPLES] = r->push.disc_samples = samples;
    r->push.stage = STAGE_SAMPLES;
    TRY(gn_run_jobs(r, &kernel, JOBS_FANS, passes));
    r->push.stage = STAGE_SECOND_LOOK;
    return is_filtered && passes == 1 ? gn_run_jobs(r, &kernel, JOBS_FANS, 1) : GN_SUCCESS;
}
