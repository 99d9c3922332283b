// The lists through which one kernel hands work to the next. runner.h explains them.
#ifndef GNOMON_SHADOWS_JOBS_RECORDS_H
#define GNOMON_SHADOWS_JOBS_RECORDS_H

#include "gpu/types.h"

#include "gnomon/layout.h"

#define JOBS_PACKETS 0u   // Each job is a packet of surfaces, and some or all of its lights.
#define JOBS_PENUMBRAE 1u // Each job is one tile to filter, for one light.
#define JOBS_FANS 2u      // Each job is one tile to trace with narrow beams, for one soft light.
#define JOBS_KERNEL_LISTS 3u
// The last two lists are the runner's own. They hold the tasks that a driver cut off.
#define JOBS_RETRIED_BY_ENTRY JOBS_KERNEL_LISTS
#define JOBS_RETRIED_BY_ITEM (JOBS_KERNEL_LISTS + 1u)
#define JOB_LISTS (JOBS_KERNEL_LISTS + 2u)

// A job is a run of items, such as surfaces, and the run of the mask's entries to answer for them.
STRUCT(job) {
    u32 first, count, entry, end_entry;
};
ASSERT_SIZE(job, 16)
ARRAY(job_array, job, 16)

STRUCT(job_list) {
    u32 width, height, depth; // the indirect command that runs the jobs
    u32 count, capacity;
    u32 teams;     // teams that share each job
    u32 units;     // workgroups, or invocations of a launch, that hold those teams
    u32 is_launch; // The command launches a ray-tracing pipeline, which counts invocations.
    gni_array jobs;
};
ASSERT_SIZE(job_list, 48)

STRUCT(job_push) {
    u32 list;   // the list that is being run
    u32 passes; // passes that each item needs for each entry
    u32 pass;   // the only one that JOBS_RETRIED_BY_ITEM takes
};

#endif
