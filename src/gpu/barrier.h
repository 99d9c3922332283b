// Pipeline barriers between kinds of work, each of which stands for its stages and accesses.
//
// Every gn_record_* call, even one that fails, ends with a barrier after its work. So a call need not wait
// for the library's earlier calls, whether of this frame or of one in flight.
#ifndef GNOMON_GPU_BARRIER_H
#define GNOMON_GPU_BARRIER_H

#include "gpu/gpu.h"

// A queue that supports only compute has all of these. Those that the device lacks are ignored.
enum gpu_work {
    GPU_COPIES = 1 << 0,   // uploads, copies and fills
    GPU_KERNELS = 1 << 1,  // compute shaders, with their ray queries
    GPU_LAUNCHES = 1 << 2, // ray-tracing pipelines
    GPU_INDIRECT = 1 << 3, // the reading of an indirect dispatch's or launch's size
    GPU_BUILDS = 1 << 4,   // builds, copies and size queries of the driver's acceleration structures
    GPU_READBACK = 1 << 5, // the CPU's reads, once the frame has finished
    // The application's commands, which may be in any stage. They only read what is ours, and make their own
    // writes visible. This is only for the two ends of a call.
    GPU_APPLICATION = 1 << 6,
};

// Makes the `later` kinds of work wait for the `earlier` kinds, and see what those wrote. Both are sets of
// gpu_work. The application makes its inputs visible to GPU_KERNELS, so any other kind that reads them must
// first wait for that kind.
void gn_gpu_order(const gpu *g, VkCommandBuffer commands, uint32_t earlier, uint32_t later);

// Lets the CPU read what the copies so far have written, once their frame has finished.
static inline void gn_gpu_barrier_to_host(const gpu *g, VkCommandBuffer commands) {
    gn_gpu_order(g, commands, GPU_COPIES, GPU_READBACK);
}

// Records a full barrier, for all stages and all memory. It is for the renderer, and libgnomon has none.
void gn_gpu_barrier(const gpu *g, VkCommandBuffer commands);

#endif
