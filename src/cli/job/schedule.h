// Runs a job's loads side by side. They start in order, as threads and memory allow, and end in any order.
#ifndef GNOMON_CLI_JOB_SCHEDULE_H
#define GNOMON_CLI_JOB_SCHEDULE_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define MOST_WORKERS 64

// How a job divides a --threads of `wanted`, in which 0 stands for all the cores, as it does here.
typedef struct thread_plan {
    uint32_t workers;        // Each sees one load through, from its file to its pictures' files.
    uint32_t worker_threads; // Those that a worker loads, stages and compresses on, counting itself.
    uint32_t device_threads;
} thread_plan;

// With a number, no more threads than that are started.
thread_plan thread_plan_for(uint32_t wanted, uint32_t load_count);

typedef struct schedule_desc {
    uint32_t count;
    double budget; // The loads that run at once weigh no more than this, but any two may run.
    double (*weigh)(void *user, uint32_t index);
    bool (*run)(void *user, uint32_t index); // Once it is false, no more loads are taken up.
    void *user;
} schedule_desc;

typedef struct schedule {
    schedule_desc desc;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t taken, started, running;
    double weight;
    bool is_stopped;
    uint32_t thread_count;
    pthread_t threads[MOST_WORKERS];
} schedule;

// Starts up to `threads` threads on the loads, so that the caller is free for a while. `s` must not move.
void schedule_start(schedule *s, schedule_desc desc, uint32_t threads);

// Works beside those threads, and returns once they have all ended.
void schedule_finish(schedule *s);

#endif
