// Sees one load through: reads and stages a scene, draws each of its takes, and writes the files.
#ifndef GNOMON_CLI_JOB_LOAD_H
#define GNOMON_CLI_JOB_LOAD_H

#include "cli/job/device_pool.h"
#include "cli/job/journal.h"

// What all the loads of a `render` share.
typedef struct job {
    const options *options;
    naming names;
    journal journal;
    device_pool devices;
    bool has_terminal; // Standard error is one.
} job;

typedef enum load_outcome {
    LOAD_DONE,
    LOAD_FAILED,
    LOAD_LACKS_DEVICE,
} load_outcome;

typedef struct load_threads {
    uint32_t reading, writing; // Each counts the caller, or is 0 for all the cores.
} load_threads;

// `first` is the number of the load's first take. The journal gets all but the failure. `memory_limit` is as
// in gnr_load_desc.
load_outcome load_render(job *j, uint32_t first, load_threads threads, uint64_t memory_limit, failure *why);

// Whether any of its outputs is missing and can be written, so that it will need the device.
bool load_has_work(const job *j, uint32_t first);

#endif
