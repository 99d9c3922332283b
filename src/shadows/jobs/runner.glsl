// Lists of jobs, and the rounds that finish what a driver's limit on loops cut off.
#ifndef GNOMON_SHADOWS_JOBS_RUNNER_GLSL
#define GNOMON_SHADOWS_JOBS_RUNNER_GLSL

#include "gpu/jobs.glsl"
#include "shadows/frame.glsl"

#define GROUPS_IN_A_ROW 4096u

struct job {
    uint first, count, entry;
};

bool was_cut_off() {
    return LIMITS_LOOPS && are_loops_cut_off(FRAME.header.packet_shift);
}

// Returns the index of the first of `count` new jobs.
uint reserve_jobs(uint round, uint count) {
    uint first = atomicAdd(COUNTERS.rounds[round].count, count);
    uint groups = min(first + count, COUNTERS.rounds[round].capacity) * COUNTERS.rounds[round].fan;
    bool is_launch = COUNTERS.rounds[round].is_launch != 0u;
    atomicMax(COUNTERS.rounds[round].width, is_launch ? groups * DRIVER_PACKET : min(groups, GROUPS_IN_A_ROW));
    if (!is_launch && groups > GROUPS_IN_A_ROW)
        atomicMax(COUNTERS.rounds[round].height, (groups + GROUPS_IN_A_ROW - 1) / GROUPS_IN_A_ROW);
    return first;
}

void write_job(uint round, uint index, job j) {
    words jobs = COUNTERS.rounds[round].jobs;
    jobs.at[3 * index] = j.first;
    jobs.at[3 * index + 1] = j.count;
    jobs.at[3 * index + 2] = j.entry;
}

// The job of a workgroup, and which of the job's pieces it has. False for a workgroup past the last.
bool read_job(uint group, bool has_pieces, out job j, out uint piece) {
    uint fan = has_pieces ? COUNTERS.rounds[push.round].fan : 1;
    uint count = min(COUNTERS.rounds[push.round].count, COUNTERS.rounds[push.round].capacity);
    uint index = min(group / fan, count - 1);
    words jobs = COUNTERS.rounds[push.round].jobs;
    j = job(jobs.at[3 * index], jobs.at[3 * index + 1], jobs.at[3 * index + 2]);
    piece = group % fan;
    return group / fan < count;
}

void leave_for_next_round(job j) {
    uint next = min(push.round + 1, ROUNDS - 1);
    bool is_taken = false;
    if (next > push.round && COUNTERS.rounds[next].capacity > 0) {
        uint index = reserve_jobs(next, 1);
        is_taken = index < COUNTERS.rounds[next].capacity;
        if (is_taken)
            write_job(next, index, j);
    }
    if (!is_taken)
        atomicAdd(FRAME.unfinished_walks.at[0], 1);
}

#endif
