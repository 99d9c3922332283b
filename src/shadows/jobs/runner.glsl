// The kernels' side of the job runner, which runner.h explains. A kernel has this shape:
//
//     task t;
//     if (take_task(team, items, t)) {
//         ...find the results...
//         if (may_store(t))
//             ...store them, with no loop but unrolled ones...
//         finish_task(t);
//     }
//
// A task may be run many times before it may store, and must take the same path each time. The relay stands behind
// IS_LAVAPIPE even where a task's flags imply it, or compilers keep its code and registers.
#ifndef GNOMON_SHADOWS_JOBS_RUNNER_GLSL
#define GNOMON_SHADOWS_JOBS_RUNNER_GLSL

#include "gpu/jobs.glsl"
#include "shadows/jobs/relay.glsl"

layout(constant_id = CONSTANT_TEAMS) const uint TEAMS = 1;

#define GROUPS_IN_A_ROW 4096u
#define MOST_REPLAYED 64u // An entry of more walks than this is taken one pass at a time.
#define JOB_LIST(list) COUNTERS.job_lists[list]

// A task is one team's share of a job.
struct task {
    uint first, count;       // its run of items
    uint entry, end_entry;   // the entry of the mask that it has reached, and the end of its run
    uint first_pass, passes; // its run of passes
    bool has_one_pass;       // Other turns take the other passes, so its results must be added to theirs.
    // Only the runner reads the rest.
    bool is_cut_off;
    bool has_next; // The driver has ended its loop over entries, and more may be left.
};

// Returns the index of the first of `count` new jobs, and grows the list's command to cover them and `late` more. The
// caller must know where those lie.
uint reserve_jobs(uint list, uint count, uint late) {
    uint first = atomicAdd(JOB_LIST(list).early, count);
    uint total = atomicAdd(JOB_LIST(list).count, count + late) + count + late;
    uint teams = min(total, JOB_LIST(list).capacity) * JOB_LIST(list).teams, group_teams = JOB_LIST(list).group_teams;
    uint groups = (teams + group_teams - 1) / max(group_teams, 1);
    atomicMax(JOB_LIST(list).width, group_teams == 0 ? teams : min(groups, GROUPS_IN_A_ROW));
    if (group_teams != 0 && groups > GROUPS_IN_A_ROW)
        atomicMax(JOB_LIST(list).height, (groups + GROUPS_IN_A_ROW - 1) / GROUPS_IN_A_ROW);
    return first;
}

uint reserve_jobs(uint list, uint count) {
    return reserve_jobs(list, count, 0);
}

uint late_job(uint list, uint number) {
    return JOB_LIST(list).capacity - 1 - number;
}

void write_job(uint list, uint index, job j) {
    ELEMENT(job_array, JOB_LIST(list).jobs, index) = j;
}

bool was_cut_off() {
    return IS_LAVAPIPE && are_loops_cut_off(push.width);
}

task whole_task(job j) {
    return task(j.first, j.count, j.entry, j.end_entry, 0, push.jobs.passes, false, false, false);
}

// Finds the task of a team that can hold `items`. Returns false for a team that has none. A kernel whose plan
// `is_short` needs only this.
bool find_task(uint team, uint items, out task t) {
    uint list = push.jobs.list, count = min(JOB_LIST(list).count, JOB_LIST(list).capacity);
    uint index = min(team / TEAMS, count - 1), skipped = team % TEAMS * items;
    index = IS_BACKWARD ? count - 1 - index : index;
    index = index < JOB_LIST(list).early ? index : late_job(list, index - JOB_LIST(list).early);
    job j = ELEMENT(job_array, JOB_LIST(list).jobs, index);
    t = whole_task(j);
    if (TEAMS > 1) {
        t.first += skipped;
        t.count = min(j.count - skipped, items);
    }
    t.count = items == 1 ? 1 : t.count;
    return team / TEAMS < count && (TEAMS == 1 || skipped < j.count);
}

// Does the same, but in the relay it takes up a task where its last turn left it.
bool take_task(uint team, uint items, out task t) {
    if (!IS_LAVAPIPE)
        return find_task(team, items, t);
    bool has_turn = start_turn(team), has_task = find_task(own_turn.slot.team, items, t);
    t.entry = max(t.entry, own_turn.slot.entry);
    t.has_one_pass = own_turn.slot.pass != ALL_PASSES;
    t.first_pass = t.has_one_pass ? own_turn.slot.pass : 0;
    t.passes = t.has_one_pass ? 1 : t.passes;
    return has_turn && has_task;
}

// Does the same for gn_run_numbered_jobs, whose jobs are runs of `items` out of `total`.
bool take_numbered_task(uint team, uint items, uint total, out task t) {
    bool has_turn = !IS_LAVAPIPE || start_turn(team);
    t = whole_task(job((IS_LAVAPIPE ? own_turn.slot.team : team) * items, items, 0, 0));
    return has_turn && t.first < total;
}

// Moves a new iterator past the entries before `first`.
void skip_entries(inout gn_lights list, uint first) {
    list.word = first / 32;
    list.groups &= ~1u << (list.word >> FRAME.header.group_shift);
    list.bits = list.lists.at[list.list + 1 + list.word] & ~0u << first % 32;
}

// Moves a task to the first of its entries in a packet's list. Returns false if it has none.
bool first_entry(inout task t, inout gn_lights list) {
    if (t.entry > 0)
        skip_entries(list, t.entry);
    return gni_next_entry(list, t.entry) && (!IS_LAVAPIPE || t.entry < t.end_entry);
}

bool next_entry(inout task t, inout gn_lights list) {
    if (!IS_LAVAPIPE)
        return gni_next_entry(list, t.entry) && t.entry < t.end_entry;
    if (t.is_cut_off || t.has_one_pass)
        return false;
    close_journal();
    uint entry;
    bool has_next = gni_next_entry(list, entry) && entry < t.end_entry;
    t.entry = has_next ? entry : t.entry + 1;
    return has_next;
}

// Does the same for a task that takes every entry of its run.
bool next_entry(inout task t) {
    if (IS_LAVAPIPE && t.is_cut_off)
        return false;
    if (IS_LAVAPIPE)
        close_journal();
    return ++t.entry < t.end_entry;
}

// Follows the loop over a task's entries. A compiler takes a loop's condition to be false once it has ended, so only a
// new test can tell whether the driver ended it.
void leave_entries(inout task t) {
    t.has_next = IS_LAVAPIPE && !t.has_one_pass && !t.is_cut_off && t.entry < t.end_entry && was_cut_off();
}

// Returns whether to store what the task has found for its current entry.
bool may_store(inout task t) {
    t.is_cut_off = IS_LAVAPIPE && (own_turn.is_paused || was_cut_off());
    return !t.is_cut_off;
}

// Says where a task whose first entry was too much for this turn goes on. Returns false if it never can. The quota
// rises until the driver cuts a turn off, and then falls to half of what that turn achieved.
bool plan_same_entry(task t, inout relay_slot next) {
    uint steps = next.quota - own_turn.steps_left;
    bool is_stuck = own_turn.row > own_turn.rows || (!own_turn.is_paused && next.quota == 1);
    next.quota = own_turn.is_paused ? steps + steps / 32 + 1 : max(steps / 2, 1);
    bool splits = (LANES > 1 || IS_SUM) && t.passes > 1 && (is_stuck || next.finished_walks > MOST_REPLAYED);
    if (splits)
        next = fresh_slot(next.team, next.entry, 0);
    return splits || !is_stuck;
}

void finish_turn(task t) {
    relay_slot next = own_turn.slot;
    bool is_done = false, goes_on = true;
    next.entry = t.entry;
    if (t.is_cut_off && own_turn.has_journal) {
        goes_on = plan_same_entry(t, next);
    } else {
        bool has_passes_left = t.has_one_pass && t.first_pass + 1 < push.jobs.passes;
        next = fresh_slot(next.team, t.entry + uint(t.has_one_pass && !has_passes_left),
                          has_passes_left ? t.first_pass + 1 : ALL_PASSES);
        is_done = t.has_one_pass ? !has_passes_left && next.entry >= t.end_entry : !t.is_cut_off && !t.has_next;
    }
    if (is_done && is_first_lane())
        atomicAdd(FRAME.unfinished_tasks.at[0], -1);
    end_turn(next, is_done || !goes_on);
}

// Leaves whatever the task could not store to the relay. All the lanes call it, for every task that they have taken.
void finish_task(task t) {
    if (is_relaying())
        finish_turn(t);
    else if (IS_LAVAPIPE && (t.is_cut_off || t.has_next) && is_first_lane())
        hand_to_relay(own_turn.slot.team, t.entry);
}

// A kernel that makes jobs ends with this. Its own work cannot be split, so a failure is only counted.
void finish_listing() {
    if (was_cut_off())
        count_unfinished_task();
}

#endif
