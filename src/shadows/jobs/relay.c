#include "shadows/jobs/relay.h"

#include "base/cores.h"
#include "shadows/pages.h"

#define MOST_THREADS 32 // lavapipe has a thread for each core, up to this many.
#define GROWTH 8        // Each round can take at least this many times the turns of the one before.
#define MOST_LONE_TASKS \
    (1u << 20) // The driver's tracers have a task for each surface, and relay only so many.

// A journal holds each walk to one light. There are most where every ray is a bundle of its own, and is
// traced to each of a fan's samples through glass.
#define JOURNAL_ROWS_A_LANE 512

// lavapipe ignores CPU quotas, and a count that is too low would leave one of its threads without a journal.
static uint32_t thread_count(void) {
    return min_u32(gn_machine_core_count(), MOST_THREADS);
}

static bool needs_relay(const gpu *g, const job_plan *plan) {
    return g->limits_loops && plan->jobs > 0 && !plan->is_short;
}

// A thread holds one subgroup at a time, so that many journals are enough.
static VkDeviceSize row_of_journals(const gpu *g) {
    return (VkDeviceSize)thread_count() * g->lanes * sizeof(uint32_t);
}

static uint32_t journal_rows(const gpu *g) {
    VkDeviceSize most = (gn_gpu_largest_range(g) - sizeof(relay_record)) / row_of_journals(g);
    return (uint32_t)min_u64((uint64_t)JOURNAL_ROWS_A_LANE * g->lanes, most);
}

VkDeviceSize gn_relay_size(const gpu *g) {
    return g->limits_loops ? sizeof(relay_record) + journal_rows(g) * row_of_journals(g) : 0;
}

static uint32_t task_capacity(const job_plan *plan) {
    return (uint32_t)min_u64((uint64_t)plan->jobs * tasks_of_a_job(plan),
                             plan->task_items > 1 ? UINT32_MAX : MOST_LONE_TASKS);
}

VkDeviceSize gn_relayed_tasks_size(const gpu *g, const job_plan *plan) {
    return needs_relay(g, plan) ? task_capacity(plan) * sizeof(uvec2) : 0;
}

gn_result gn_reserve_relay(recording *r) {
    return r->g->limits_loops ? gn_view_reserve(r->view, VIEW_RELAY, gn_relay_size(r->g), &r->frame.relay)
                              : GN_SUCCESS;
}

// Each thread gets an equal run of a round's workgroups, and a lone task gets its turns from only one thread.
gn_result gn_start_relay(const recording *r, const job_plan *plan) {
    if (!needs_relay(r->g, plan) || !r->commands)
        return GN_SUCCESS;
    uint32_t groups = divide_up(GROWTH * thread_count(), plan->group_teams);
    relay_record relay = {.capacity = task_capacity(plan),
                          .journals = r->frame.relay + sizeof relay,
                          .slot_count = plan->task_items > 1 ? thread_count() : RELAY_SLOTS,
                          .journal_rows = journal_rows(r->g)};
    for (uint32_t i = 0; i < RELAY_ROUNDS; i++)
        relay.rounds[i] = (relay_round){plan->is_launch ? groups * plan->group_teams : groups, 0, 1};
    TRY(gn_reserve_array(r, VIEW_RELAYED_TASKS, relay.capacity, sizeof(uvec2), &relay.tasks));
    gn_gpu_order(r->g, r->commands, r->shaders | GPU_INDIRECT, GPU_COPIES);
    TRY(gn_gpu_upload(r->g, r->commands, r->view->ranges[VIEW_RELAY], 0, &relay, sizeof relay));
    gn_gpu_order(r->g, r->commands, GPU_COPIES, work_of(plan) | GPU_INDIRECT);
    return GN_SUCCESS;
}

gn_result gn_run_relay(const recording *r, const gpu_kernel *kernel, const job_plan *plan, frame_push push) {
    if (!needs_relay(r->g, plan) || !r->commands)
        return GN_SUCCESS;
    for (uint32_t i = 0; i < RELAY_ROUNDS; i++) {
        push.jobs.round = i + 1;
        gn_gpu_order(r->g, r->commands, work_of(plan), work_of(plan) | GPU_INDIRECT);
        TRY(gn_gpu_run_indirect(r->g, r->commands, kernel, &push, sizeof push, r->view->ranges[VIEW_RELAY],
                                offsetof(relay_record, rounds) + i * sizeof(relay_round)));
    }
    // The kernels count their unfinished tasks straight into memory that the CPU reads.
    gn_gpu_order(r->g, r->commands, work_of(plan), GPU_READBACK);
    return GN_SUCCESS;
}
