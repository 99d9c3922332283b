#include "shadows/penumbra/penumbra.h"

#include "shadows/beam/fan.h"
#include "shadows/pages.h"

#define UNFILTERED_RAYS 256

static const uint32_t filter_code[] = {
#include "filter.comp.inc"
};

// Neighbours share their rays through probes and the filter, unless each has plenty or they have no
// neighbours.
static bool shares_rays(const recording *r) {
    return r->penumbra_rays < UNFILTERED_RAYS && !takes_points(r);
}

gn_result gn_plan_penumbrae(recording *r) {
    if (!shares_rays(r) || r->soft_tiles == 0)
        return GN_SUCCESS;
    r->job_plans[JOBS_PENUMBRAE] = (job_plan){
        .jobs = (uint32_t)r->soft_tiles, .items = 1, .task_items = 1, .group_teams = 1, .is_short = true};
    return gn_reserve_zeros(r, VIEW_VOTES, r->soft_tiles, sizeof(uint32_t), &r->frame.votes);
}

static gn_result run_stage(recording *r, const gpu_kernel *kernel, uint32_t stage, uint32_t passes) {
    r->push.stage = stage;
    return gn_run_jobs(r, kernel, JOBS_PACKETS, passes);
}

gn_result gn_trace_penumbrae(recording *r, gpu_kernel kernel, bool casts_probes) {
    uint32_t samples = min_u32(r->penumbra_rays, MAX_DISC_SAMPLES);
    uint32_t passes = divide_up(r->penumbra_rays, MAX_DISC_SAMPLES);
    bool has_probes = casts_probes && shares_rays(r) && samples > 1;
    kernel.constants[CONSTANT_FEATURES] |= FEATURE_SOFT | (has_probes ? FEATURE_PROBES : 0);
    kernel.constants[CONSTANT_DISC_SAMPLES] = samples;
    if (has_probes)
        TRY(run_stage(r, &kernel, STAGE_PROBES, 1));
    TRY(run_stage(r, &kernel, STAGE_SAMPLES, passes));
    if (shares_rays(r) && samples < MAX_DISC_SAMPLES)
        TRY(run_stage(r, &kernel, STAGE_SECOND_LOOK, passes));
    TRY(gn_trace_fans(r, shares_rays(r)));

    gpu_kernel filter = gn_view_kernel(r, GPU_SHADER(filter_code));
    filter.constants[CONSTANT_FEATURES] = 0;
    filter.constants[CONSTANT_DISC_SAMPLES] = samples;
    return gn_run_jobs(r, &filter, JOBS_PENUMBRAE, passes);
}
