#include "shadows/jobs/runner.h"

#include "shadows/jobs/relay.h"
#include "shadows/pages.h"
#include "shadows/variants.h"

uint32_t gn_driver_features(const gpu *g) {
    return (g->limits_loops ? FEATURE_LAVAPIPE : 0) | (g->runs_every_branch ? FEATURE_EVERY_BRANCH : 0);
}

gn_result gn_start_job_lists(recording *r, job_list lists[JOB_LISTS]) {
    memset(lists, 0, JOB_LISTS * sizeof *lists);
    for (uint32_t i = 0; i < JOB_LISTS; i++) {
        const job_plan *plan = &r->job_plans[i];
        if (plan->jobs == 0)
            continue;
        lists[i] = (job_list){.width = plan->always_runs,
                              .height = 1,
                              .depth = 1,
                              .capacity = plan->jobs,
                              .teams = tasks_of_a_job(plan),
                              .group_teams = plan->is_launch ? 0 : plan->group_teams};
        TRY(gn_reserve_array(r, VIEW_JOBS + i, plan->jobs, sizeof(job), &lists[i].jobs));
    }
    return gn_reserve_relay(r);
}

gn_result gn_run_jobs(const recording *r, const gpu_kernel *kernel, uint32_t list, uint32_t passes) {
    const job_plan *plan = &r->job_plans[list];
    if (plan->jobs == 0)
        return GN_SUCCESS;
    gpu_kernel shared = *kernel;
    shared.constants[CONSTANT_TEAMS] = tasks_of_a_job(plan);
    frame_push push = r->push;
    push.jobs = (job_push){.list = list, .passes = passes};
    TRY(gn_choose_variant(r, &shared));
    TRY(gn_start_relay(r, plan));
    gn_gpu_order(r->g, r->commands, r->shaders, work_of(plan) | GPU_INDIRECT);
    TRY(gn_gpu_run_indirect(r->g, r->commands, &shared, &push, sizeof push, r->counters,
                            offsetof(frame_counters, job_lists) + list * sizeof(job_list)));
    return gn_run_relay(r, &shared, plan, push);
}

// Every launch is indirect, so this one borrows the command of a list that its call does not use.
static gn_result launch(const recording *r, const gpu_kernel *kernel, const frame_push *push,
                        uint32_t width) {
    const uint32_t command[3] = {width, 1, 1};
    VkDeviceSize offset = offsetof(frame_counters, job_lists);
    if (r->commands) {
        gn_gpu_order(r->g, r->commands, GPU_COPIES | r->shaders, GPU_COPIES);
        TRY(gn_gpu_upload(r->g, r->commands, r->counters, offset, command, sizeof command));
        gn_gpu_order(r->g, r->commands, GPU_COPIES, GPU_LAUNCHES | GPU_INDIRECT);
    }
    return gn_gpu_run_indirect(r->g, r->commands, kernel, push, sizeof *push, r->counters, offset);
}

gn_result gn_run_numbered_jobs(const recording *r, const gpu_kernel *kernel, const job_plan *plan) {
    frame_push push = r->push;
    push.jobs = (job_push){.passes = 1};
    gpu_kernel variant = *kernel;
    TRY(gn_choose_variant(r, &variant));
    TRY(gn_start_relay(r, plan));
    TRY(plan->is_launch ? launch(r, &variant, &push, plan->jobs)
                        : gn_gpu_dispatch_flat(r->g, r->commands, &variant, &push, sizeof push,
                                               divide_up(plan->jobs, plan->group_teams)));
    return gn_run_relay(r, &variant, plan, push);
}
