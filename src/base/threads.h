// A parallel loop and a shared counter, on POSIX or Windows threads.
#ifndef GNOMON_BASE_THREADS_H
#define GNOMON_BASE_THREADS_H

#include "base/cores.h"

#define MAX_THREADS 1024

// Resolves a `threads` setting, in which 0 means one for each core. The result is from 1 to MAX_THREADS.
uint32_t gn_thread_count(uint32_t wanted);

// Calls work(data, i) for each i below `count`, on up to `threads` threads, counting the caller. If no thread
// can be started, the caller does all the work.
void gn_parallel_for(uint32_t threads, uint32_t count, void (*work)(void *data, uint32_t index), void *data);

// Adds to a number that threads share, and returns the sum. It orders the memory accesses around it.
long gn_atomic_add(volatile long *number, long change);

#endif
