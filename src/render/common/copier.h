// Threads that copy memory while their owner does other work. A host's new array gets its pages as it is
// first written, which takes one thread several times as long as a GPU takes to draw and send the pixels.
#ifndef GNOMON_RENDER_COMMON_COPIER_H
#define GNOMON_RENDER_COMMON_COPIER_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_COPIER_THREADS 16

// One that is zeroed counts as finished.
typedef struct copy_job {
    char *to;
    const char *from;
    size_t bytes;
    size_t taken, copied; // These and `next` are the copier's, and start at 0.
    struct copy_job *next;
} copy_job;

typedef struct copier {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_finished;
    copy_job *waiting; // The jobs that have bytes left to take, oldest first.
    bool is_closing;
    uint32_t thread_count;
    pthread_t threads[MOST_COPIER_THREADS];
} copier;

#define COPIER_INITIALIZER                                                       \
    {                                                                            \
        .lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER, \
        .has_finished = PTHREAD_COND_INITIALIZER                                 \
    }

// Starts as many threads as are worth it for `bytes` in all, within `threads`, which counts the caller. With
// none, copier_finish does the work.
void copier_start(copier *c, uint32_t threads, uint64_t bytes);

// Every job must be finished.
void copier_destroy(copier *c);

// The job must stay in place until it is finished.
void copier_add(copier *c, copy_job *job);

// Helps with the work until this job is done.
void copier_finish(copier *c, const copy_job *job);

#endif
