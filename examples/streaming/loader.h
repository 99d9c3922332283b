// A thread that runs jobs in the order in which they are posted. It stands in for your own.
#ifndef EXAMPLES_STREAMING_LOADER_H
#define EXAMPLES_STREAMING_LOADER_H

#include <stdint.h>
#include <threads.h>

#define MAX_JOBS 1024

typedef struct job {
    void (*run)(void *data);
    void *data;
} job;

typedef struct loader {
    thrd_t thread;
    mtx_t lock;
    cnd_t changed;
    uint64_t posted, finished;
    job jobs[MAX_JOBS];
} loader;

void loader_start(loader *l);

// At most MAX_JOBS may be unfinished.
void loader_post(loader *l, job j);

// Both wait for every job that has been posted.
void loader_wait(loader *l);
void loader_stop(loader *l);

#endif
