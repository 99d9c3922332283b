// The part that all the kernels of a batch have in common.
#ifndef GNOMON_WORLD_BATCH_GLSL
#define GNOMON_WORLD_BATCH_GLSL

#include "world/batch.h"

layout(local_size_x = BATCH_GROUP) in;
PUSH_CONSTANTS(batch_push)

// Returns this invocation's job, and gives its item there, which may be past the job's last.
uint find_job(out uint item) {
    uint group = flat_workgroup(), job = 0;
    for (uint end = push.job_count; end - job > 1;) {
        uint middle = (job + end) / 2;
        if (push.first_groups.at[middle] <= group)
            job = middle;
        else
            end = middle;
    }
    item = (group - push.first_groups.at[job]) * BATCH_GROUP + gl_LocalInvocationID.x;
    return job;
}

#endif
