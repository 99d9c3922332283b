#include "shadows/penumbra/penumbra.h"

#include "shadows/beam/fan.h"
#include "shadows/pages.h"

static const uint32_t filter_code[] = {
#include "filter.comp.inc"
};
static const uint32_t review_code[] = {
#include "review.comp.inc"
};

// Neighbours share their rays through probes and the filter, unless each has plenty or they have no
// neighbours.
static bool shares_rays(const recording *r) {
    return r->penumbra_rays < UNFILTERED_RAYS && !takes_points(r);
}

void gn_plan_pending(recording *r) {
    if (!shares_rays(r) || r->penumbra_rays <= REVIEWED_SAMPLES)
        return;
    const job_plan *packets = &r->job_plans[JOBS_PACKETS];
    uint32_t runs = GNI_TILE_PIXELS * r->frame.header.samples / PENDING_RUN;
    r->job_plans[JOBS_PENDING] = (job_plan){.jobs = (uint32_t)r->soft_tiles * runs,
                                            .items = PENDING_RUN,
                                            .task_items = 1,
                                            .group_teams = packets->group_teams,
                                            .is_launch = packets->is_launch};
}

uint64_t gn_pending_words(const recording *r) {
    return r->job_plans[JOBS_PENDING].jobs > 0 ? r->soft_tiles * PENDING_WORDS(r->frame.header.samples) : 0;
}

void gn_plan_penumbrae(recording *r) {
    if (shares_rays(r))
        r->job_plans[JOBS_PENUMBRAE] = (job_plan){
            .jobs = (uint32_t)r->soft_tiles, .items = 1, .task_items = 1, .group_teams = 1, .is_short = true};
}

gn_result gn_reserve_penumbrae(recording *r) {
    if (r->job_plans[JOBS_PENUMBRAE].jobs == 0)
        return GN_SUCCESS;
    if (gn_pending_words(r) > 0)
        TRY(gn_reserve_array(r, VIEW_PENDING, gn_pending_words(r), sizeof(uint32_t), &r->frame.pending));
    return gn_reserve_zeros(r, VIEW_VOTES, r->soft_tiles, sizeof(uint32_t), &r->frame.votes);
}

static uint32_t samples_of_a_pass(const recording *r) {
    return min_u32(r->penumbra_rays, MAX_DISC_SAMPLES);
}

static gn_result run_passes(const recording *r, const gpu_kernel *kernel, uint32_t list) {
    return gn_run_jobs(r, kernel, list, divide_up(r->penumbra_rays, MAX_DISC_SAMPLES));
}

static gn_result run_stage(recording *r, const gpu_kernel *kernel, uint32_t stage, uint32_t known_samples) {
    r->push.stage = stage;
    r->push.known_samples = known_samples;
    return run_passes(r, kernel, stage == STAGE_PENDING ? JOBS_PENDING : JOBS_PACKETS);
}

// Runs a kernel that traces nothing, with a workgroup for each tile of a penumbra.
static gn_result run_over_penumbrae(recording *r, gpu_shader shader) {
    gpu_kernel kernel = gn_view_kernel(r, shader);
    kernel.constants[CONSTANT_FEATURES] = 0;
    kernel.constants[CONSTANT_DISC_SAMPLES] = ANY_DISC_SAMPLES;
    r->push.disc_samples = samples_of_a_pass(r);
    return run_passes(r, &kernel, JOBS_PENUMBRAE);
}

static gn_result trace_in_rounds(recording *r, gpu_kernel kernel) {
    TRY(run_stage(r, &kernel, STAGE_PROBES, 0));
    TRY(run_stage(r, &kernel, STAGE_SAMPLES, PROBE_SAMPLES));
    kernel.constants[CONSTANT_FEATURES] |= FEATURE_PENDING;
    for (uint32_t known = REVIEWED_SAMPLES; known < samples_of_a_pass(r); known *= 2) {
        r->push.known_samples = known;
        TRY(run_over_penumbrae(r, GPU_SHADER(review_code)));
        TRY(run_stage(r, &kernel, STAGE_PENDING, known));
    }
    return GN_SUCCESS;
}

gn_result gn_trace_penumbrae(recording *r, gpu_kernel kernel, bool casts_probes) {
    uint32_t samples = samples_of_a_pass(r);
    bool has_probes = casts_probes && shares_rays(r) && samples > PROBE_SAMPLES;
    kernel.constants[CONSTANT_FEATURES] |= FEATURE_SOFT | (has_probes ? FEATURE_PROBES : 0);
    kernel.constants[CONSTANT_DISC_SAMPLES] = r->push.disc_samples = samples;
    TRY(has_probes ? trace_in_rounds(r, kernel) : run_stage(r, &kernel, STAGE_SAMPLES, 0));
    if (shares_rays(r) && samples < MAX_DISC_SAMPLES)
        TRY(run_stage(r, &kernel, STAGE_SECOND_LOOK, 0));
    if (r->job_plans[JOBS_FANS].jobs > 0)
        TRY(GPU_PASS(r->g, r->commands, "fans", gn_trace_fans(r, shares_rays(r))));
    return GPU_PASS(r->g, r->commands, "filter", run_over_penumbrae(r, GPU_SHADER(filter_code)));
}
