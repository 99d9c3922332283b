// The kernels' side of the job runner, which runner.h explains. A kernel has this shape:
//
//     task t;
//     if (take_task(team, items, t)) {
//         ...find the results...
//         if (may_store(t))
//             ...store them, with no loop but unrolled ones...
//         finish_task(t, is_first_lane);
//     }
//
// The retries stand behind IS_LAVAPIPE even where a task's flags imply it, or compilers keep their code and registers.
#ifndef GNOMON_SHADOWS_JOBS_RUNNER_GLSL
#define GNOMON_SHADOWS_JOBS_RUNNER_GLSL

#include "gpu/jobs.glsl"
#include "shadows/frame.glsl"

layout(constant_id = CONSTANT_TEAMS) const uint TEAMS = 1;

#define GROUPS_IN_A_ROW 4096u
#define JOB_LIST(list) COUNTERS.job_lists[list]

// A task is one team's share of a job.
struct task {
    uint first, count;       // its run of items
    uint entry, end_entry;   // the entry of the mask that it has reached, and the end of its run
    uint first_pass, passes; // its run of passes
    bool has_one_pass;       // Other tasks take the other passes, so its results must be added to theirs.
    // Only the runner reads the rest.
    bool has_one_entry, is_cut_off, must_store;
};

// Returns the index of the first of `count` new jobs, and grows the list's command to cover them.
uint reserve_jobs(uint list, uint count) {
    uint first = atomicAdd(JOB_LIST(list).count, count);
    uint units = min(first + count, JOB_LIST(list).capacity) * JOB_LIST(list).units;
    bool is_launch = JOB_LIST(list).is_launch != 0u;
    atomicMax(JOB_LIST(list).width, is_launch ? units : min(units, GROUPS_IN_A_ROW));
    if (!is_launch && units > GROUPS_IN_A_ROW)
        atomicMax(JOB_LIST(list).height, (units + GROUPS_IN_A_ROW - 1) / GROUPS_IN_A_ROW);
    return first;
}

void write_job(uint list, uint index, job j) {
    ELEMENT(job_array, JOB_LIST(list).jobs, index) = j;
}

bool is_running(uint retried_list) {
    return IS_LAVAPIPE && push.jobs.list == retried_list;
}

bool is_retry() {
    return IS_LAVAPIPE && push.jobs.list >= JOBS_RETRIED_BY_ENTRY;
}

bool was_cut_off() {
    return IS_LAVAPIPE && are_loops_cut_off(FRAME.header.width);
}

task whole_task(job j) {
    return task(j.first, j.count, j.entry, j.end_entry, 0, push.jobs.passes, false, false, false, false);
}

// Finds the task of a team that can hold `items`. Returns false for a team that has none.
bool take_task(uint team, uint items, out task t) {
    uint list = push.jobs.list, teams = IS_LAVAPIPE ? JOB_LIST(list).teams : TEAMS, piece = team % teams;
    uint count = min(JOB_LIST(list).count, JOB_LIST(list).capacity);
    uint index = min(team / teams, count - 1);
    job j = ELEMENT(job_array, JOB_LIST(list).jobs, index);
    bool has_task = team / teams < count;
    t = whole_task(j);
    t.has_one_entry = is_retry();
    if (is_running(JOBS_RETRIED_BY_ENTRY)) {
        has_task = has_task && piece >= j.entry && piece < j.end_entry;
        t.entry = piece;
    } else if (is_running(JOBS_RETRIED_BY_ITEM)) {
        has_task = has_task && piece < j.count;
        t.first += piece;
        t.count = t.passes = 1;
        t.first_pass = push.jobs.pass;
        t.has_one_pass = true;
    } else if (TEAMS > 1) {
        has_task = has_task && piece * items < j.count;
        t.first += piece * items;
        t.count = min(j.count - piece * items, items);
    }
    t.count = items == 1 ? 1 : t.count;
    return has_task;
}

// Does the same for gn_run_numbered_jobs, whose jobs are runs of `items` out of `total`. Nothing clears their results
// beforehand, so a task that cannot be split again stores what it has.
bool take_numbered_task(uint team, uint items, uint total, out task t) {
    t = whole_task(job(team * items, items, 0, 0));
    bool has_task = t.first < total;
    if (is_retry()) {
        has_task = take_task(team, 1, t);
        t.must_store = true;
    }
    return has_task;
}

// Moves a new iterator past the entries before `first`.
void skip_entries(inout gn_lights list, uint first) {
    list.word = first / 32;
    list.groups &= ~1u << (list.word >> FRAME.header.group_shift);
    list.bits = gni_words(list.list).at[1 + list.word] & ~0u << first % 32;
}

// Moves a task to the first of its entries in a packet's list. Returns false if it has none.
bool first_entry(inout task t, inout gn_lights list) {
    if (t.has_one_entry)
        return gni_is_listed(list, t.entry);
    if (t.entry > 0)
        skip_entries(list, t.entry);
    return gni_next_entry(list, t.entry);
}

bool next_entry(inout task t, inout gn_lights list) {
    if (!IS_LAVAPIPE)
        return gni_next_entry(list, t.entry) && t.entry < t.end_entry;
    if (t.is_cut_off || t.has_one_entry)
        return false;
    uint entry;
    bool is_found = gni_next_entry(list, entry) && entry < t.end_entry;
    t.entry = is_found ? entry : t.entry + 1;
    t.is_cut_off = !is_found && was_cut_off();
    return is_found;
}

// Returns whether to store what the task has found for its current entry.
bool may_store(inout task t) {
    t.is_cut_off = was_cut_off();
    return !t.is_cut_off || t.must_store;
}

void count_unfinished_task() {
    atomicAdd(FRAME.unfinished_tasks.at[0], 1);
}

// Leaves whatever the task could not store for a retry.
void finish_task(task t, bool is_first_lane) {
    if (!IS_LAVAPIPE || !t.is_cut_off || !is_first_lane)
        return;
    uint list = t.has_one_entry || JOB_LIST(JOBS_RETRIED_BY_ENTRY).capacity == 0 ? JOBS_RETRIED_BY_ITEM
                                                                                 : JOBS_RETRIED_BY_ENTRY;
    bool is_listed = false;
    if (!is_running(list) && JOB_LIST(list).capacity > 0) {
        uint index = reserve_jobs(list, 1);
        is_listed = index < JOB_LIST(list).capacity;
        if (is_listed)
            write_job(list, index, job(t.first, t.count, t.entry, t.end_entry));
    }
    if (!is_listed)
        count_unfinished_task();
}

// A kernel that makes jobs ends with this. Its own work cannot be split, so a failure is only counted.
void finish_listing() {
    if (was_cut_off())
        count_unfinished_task();
}

#endif
