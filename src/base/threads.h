// A parallel loop, on POSIX or Windows threads.
#ifndef GNOMON_BASE_THREADS_H
#define GNOMON_BASE_THREADS_H

#include <stdint.h>

#define MAX_THREADS 64

uint32_t gn_core_count(void);

// Calls work(data, i) for each i below `count`, on up to `threads` threads, counting the caller. If no thread
// can be started, the caller does all the work.
void gn_parallel_for(uint32_t threads, uint32_t count, void (*work)(void *data, uint32_t index), void *data);

#endif
