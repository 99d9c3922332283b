// The lists through which one kernel hands work to the next. runner.h explains them.
#ifndef GNOMON_SHADOWS_JOBS_RECORDS_H
#define GNOMON_SHADOWS_JOBS_RECORDS_H

#include "gpu/types.h"

#include "gnomon/layout.h"

#define JOBS_PACKETS 0u   // Each job is a packet of surfaces, and some or all of its lights.
#define JOBS_PENUMBRAE 1u // Each job is one tile to filter, for one light.
#define JOBS_FANS 2u      // Each job is one tile to trace with narrow beams, for one soft light.
#define JOBS_PENDING 3u   // Each job is a run of a tile's surfaces that need more samples of one soft light.
#define JOBS_SUMS 4u      // Each job is a run of the surfaces of one class, for a sum over directions.
#define JOBS_EDGES 5u     // Each job is one or more runs of a tile's samples, at the edges of one hard light.
#define JOBS_TINTS 6u     // Each job is one tile in which one light has met tinted glass.
#define JOB_LISTS 7u

// A job is a run of items, such as surfaces, and the run of the mask's entries to answer for them.
STRUCT(job) {
    u32 first, count, entry, end_entry;
};
ASSERT_SIZE(job, 16)
ARRAY(job_array, job, 16)

STRUCT(job_list) {
    u32 width, height, depth; // the indirect command that runs the jobs
    u32 count, capacity;
    u32 early;       // This many jobs lie at the start and run first. The others lie at the end, backward.
    u32 teams;       // for each job
    u32 group_teams; // It is 0 if the command launches a ray-tracing pipeline, which counts invocations.
    gni_array jobs;
};
ASSERT_SIZE(job_list, 48)

STRUCT(job_push) {
    u32 list;   // the list that is being run
    u32 passes; // passes that each item needs for each entry
    u32 round;  // 0 for the kernel's first run, and then the round of the relay
};

// The rest serves only lavapipe. relay.glsl explains it.
#define RELAY_ROUNDS 8u
#define RELAY_SLOTS 64u

#define SLOT_FREE 0u
#define SLOT_WAITING 1u
#define SLOT_TAKEN 2u
#define ALL_PASSES 0xffffffffu

// A slot holds one unfinished task between its turns.
STRUCT(relay_slot) {
    u32 state;            // one of SLOT_*
    u32 team, entry;      // the team that had the task in the first run, and the entry that it has reached
    u32 pass;             // the one pass of that entry that it has reached, or ALL_PASSES
    u32 finished_walks;   // Their results are in the slot's journal.
    u32 stack_size, side; // The next walk's stack is on this side of the journal, unless its size is 0.
    u32 quota;            // the steps of walks that the next turn may take
};

STRUCT(relay_round) {
    u32 width, height, depth; // an indirect command, which gains a row for each turn of the round before
};

STRUCT(relay_record) {
    relay_round rounds[RELAY_ROUNDS];
    gni_array tasks; // a uvec2 of the team and the entry, for each task that the first run left unfinished
    u32 capacity, listed, taken, unfinished;
    POINTER(coherent_words) journals; // one for each slot
    u32 slot_count, journal_rows;     // A row has a word for each lane.
    relay_slot slots[RELAY_SLOTS];
};
ASSERT_SIZE(relay_record, 2192)
COHERENT_ARRAY(relay_records, relay_record, 16)

#endif
