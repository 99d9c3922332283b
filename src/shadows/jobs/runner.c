#include "shadows/jobs/runner.h"

#include "shadows/pages.h"

#define MAX_RETRIED_GROUPS (1u << 21) // A command of this many is within every driver's limit.

uint32_t gn_driver_features(const gpu *g) {
    return (g->limits_loops ? FEATURE_LAVAPIPE : 0) | (g->runs_every_branch ? FEATURE_EVERY_BRANCH : 0);
}

// Makes room for a list whose jobs each need `teams`, and describes it as empty.
static gn_result start_list(const recording *r, uint32_t index, const job_plan *plan, uint32_t capacity,
                            uint32_t teams, job_list *list) {
    uint32_t groups = divide_up(teams, plan->group_teams);
    *list = (job_list){.height = 1,
                       .depth = 1,
                       .capacity = capacity,
                       .teams = groups * plan->group_teams,
                       .units = plan->is_launch ? groups * plan->group_teams : groups,
                       .is_launch = plan->is_launch};
    return gn_reserve_array(r, VIEW_JOBS + index, capacity, sizeof(job), &list->jobs);
}

static uint32_t tasks_of_a_job(const job_plan *plan) {
    return plan->items / plan->task_items;
}

gn_result gn_start_job_lists(recording *r, job_list lists[JOB_LISTS]) {
    memset(lists, 0, JOB_LISTS * sizeof *lists);
    for (uint32_t i = 0; i < COUNT_OF(r->job_plans); i++) {
        const job_plan *plan = &r->job_plans[i];
        if (plan->jobs > 0)
            TRY(start_list(r, i, plan, plan->jobs, tasks_of_a_job(plan), &lists[i]));
    }
    return GN_SUCCESS;
}

static gn_result start_retry_list(const recording *r, uint32_t index, const job_plan *plan, uint64_t wanted,
                                  uint32_t teams, job_list *list) {
    uint32_t groups = max_u32(divide_up(teams, plan->group_teams), 1);
    uint32_t limit = min_u32(MAX_RETRIED_JOBS, MAX_RETRIED_GROUPS / groups);
    return start_list(r, index, plan, (uint32_t)min_u64(wanted, limit), teams, list);
}

// Empties the two lists of retries, and sizes them for a plan. A list has no room if it would split nothing.
static gn_result start_retries(const recording *r, const job_plan *plan, job_list retries[2]) {
    retries[0] = retries[1] = (job_list){0};
    if (!r->g->limits_loops)
        return GN_SUCCESS;
    uint64_t tasks = (uint64_t)plan->jobs * tasks_of_a_job(plan);
    uint64_t by_item = plan->task_items > 1 ? tasks * max_u32(plan->entries, 1) : 0;
    TRY(start_retry_list(r, JOBS_RETRIED_BY_ENTRY, plan, plan->entries > 0 ? tasks : 0, plan->entries,
                         &retries[0]));
    TRY(start_retry_list(r, JOBS_RETRIED_BY_ITEM, plan, by_item, plan->task_items, &retries[1]));
    gn_gpu_barrier(r->g, r->commands);
    return gn_gpu_upload(r->g, r->commands, r->counters,
                         offsetof(frame_counters, job_lists[JOBS_RETRIED_BY_ENTRY]), retries,
                         2 * sizeof *retries);
}

// Only the last retry takes the passes one by one, so that each has all of the driver's iterations.
static gn_result run_list(const recording *r, const gpu_kernel *kernel, uint32_t list, uint32_t passes) {
    frame_push push = r->push;
    uint32_t runs = list == JOBS_RETRIED_BY_ITEM ? passes : 1;
    gn_gpu_barrier(r->g, r->commands);
    for (push.jobs = (job_push){list, passes, 0}; push.jobs.pass < runs; push.jobs.pass++)
        TRY(gn_gpu_run_indirect(r->g, r->commands, kernel, &push, sizeof push, r->counters,
                                offsetof(frame_counters, job_lists) + list * sizeof(job_list)));
    return GN_SUCCESS;
}

static gn_result run_retries(const recording *r, const gpu_kernel *kernel, const job_list retries[2],
                             uint32_t passes) {
    if (!r->g->limits_loops)
        return GN_SUCCESS;
    for (uint32_t i = 0; i < 2; i++)
        if (retries[i].capacity > 0)
            TRY(run_list(r, kernel, JOBS_RETRIED_BY_ENTRY + i, passes));
    // The kernels count their unfinished tasks straight into memory that the CPU reads.
    gn_gpu_barrier(r->g, r->commands);
    gn_gpu_barrier_to_host(r->g, r->commands);
    return GN_SUCCESS;
}

gn_result gn_run_jobs(const recording *r, const gpu_kernel *kernel, uint32_t list, uint32_t passes) {
    const job_plan *plan = &r->job_plans[list];
    if (plan->jobs == 0)
        return GN_SUCCESS;
    gpu_kernel shared = *kernel;
    shared.constants[CONSTANT_TEAMS] = tasks_of_a_job(plan);
    job_list retries[2];
    TRY(start_retries(r, plan, retries));
    TRY(run_list(r, &shared, list, passes));
    return run_retries(r, &shared, retries, passes);
}

gn_result gn_run_numbered_jobs(const recording *r, const gpu_kernel *kernel, const job_plan *plan) {
    job_list retries[2];
    TRY(start_retries(r, plan, retries));
    gn_gpu_barrier(r->g, r->commands);
    TRY(gn_gpu_dispatch_flat(r->g, r->commands, kernel, &r->push, sizeof r->push, plan->jobs));
    return run_retries(r, kernel, retries, 1);
}
