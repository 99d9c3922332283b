// Runs a kernel over jobs, which an earlier kernel has listed or which are simply numbered. A job is cut into
// tasks, one for each team of invocations. runner.glsl is the kernel's side.
//
// The runner also hides lavapipe's limit on loops (gpu/jobs.glsl). A task that the limit cuts off stores
// nothing more, and a relay of further workgroups finishes it (relay.h). Other drivers run each kernel once.
#ifndef GNOMON_SHADOWS_JOBS_RUNNER_H
#define GNOMON_SHADOWS_JOBS_RUNNER_H

#include "gpu/pipeline.h"
#include "shadows/jobs/records.h"

typedef struct recording recording;

typedef struct job_plan {
    uint32_t jobs;        // the most jobs that there can be
    uint32_t items;       // the most items in a job
    uint32_t task_items;  // the most items that one team holds, which divides `items`
    uint32_t group_teams; // the teams in a workgroup
    bool is_launch;       // The kernel is a ray-tracing pipeline.
    bool is_short;        // The kernel has no long loops, so it needs no relay.
    bool always_runs;     // One workgroup runs even if there is no job.
} job_plan;

static inline uint32_t tasks_of_a_job(const job_plan *plan) {
    return plan->items / plan->task_items;
}

static inline uint32_t work_of(const job_plan *plan) {
    return plan->is_launch ? GPU_LAUNCHES : GPU_KERNELS;
}

// Returns the FEATURE_* bits that describe the driver, which every kernel that takes tasks needs.
uint32_t gn_driver_features(const gpu *g);

// Makes room for the recording's `job_plans`, and gives the empty lists that the frame's counters start with.
gn_result gn_start_job_lists(recording *r, job_list lists[JOB_LISTS]);

// Runs a kernel over one list, after the kernels before it. Each item takes `passes` for each entry.
gn_result gn_run_jobs(const recording *r, const gpu_kernel *kernel, uint32_t list, uint32_t passes);

// Runs a kernel over all of a plan's jobs, with a team for each. The caller gives the barrier.
gn_result gn_run_numbered_jobs(const recording *r, const gpu_kernel *kernel, const job_plan *plan);

#endif
