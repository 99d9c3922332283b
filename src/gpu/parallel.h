// A parallel loop on the application's job system, or on threads of our own if it lends none.
#ifndef GNOMON_GPU_PARALLEL_H
#define GNOMON_GPU_PARALLEL_H

#include "base/threads.h"
#include "gpu/gpu.h"

// It is like gn_parallel_for. gnomon.h promises that loops do not nest, so any that `work` runs must have one
// thread.
static inline void host_parallel_for(const gpu *g, uint32_t threads, uint32_t count,
                                     void (*work)(void *data, uint32_t index), void *data) {
    if (g->host.parallel_loop && threads > 1 && count > 1)
        g->host.parallel_loop(g->host.user, count, work, data);
    else
        gn_parallel_for(threads, count, work, data);
}

#endif
