// Compiles kernels into pipelines, and keeps them. One is compiled at its first use, unless it was listed and
// compiled ahead.
#ifndef GNOMON_GPU_COMPILE_H
#define GNOMON_GPU_COMPILE_H

#include "gpu/pipeline.h"

enum {
    RAY_GENERATION,
    RAY_MISS,
    RAY_HIT,
    RAY_STAGES
};

typedef struct gpu_pipeline {
    gpu_kernel kernel;
    VkPipeline handle;
    // A ray-tracing pipeline gets these at its first launch. The last region is for callable shaders, and is
    // empty.
    gpu_range *binding_table;
    VkStridedDeviceAddressRegionKHR regions[RAY_STAGES + 1];
    struct gpu_pipeline *next;
} gpu_pipeline;

bool gn_gpu_is_compiled(const gpu *g, const gpu_kernel *kernel);

// Gives a kernel's pipeline, and compiles it if it must.
gn_result gn_gpu_get_pipeline(gpu *g, const gpu_kernel *kernel, gpu_pipeline **pipeline);

// Lists a kernel, unless it is listed or compiled already. One of the next two functions must follow.
gn_result gn_gpu_list_kernel(gpu *g, const gpu_kernel *kernel);

// Compiles the listed kernels on the build threads. If some fail, the others are kept.
gn_result gn_gpu_compile_listed(gpu *g);
void gn_gpu_forget_listed(gpu *g);

void gn_gpu_destroy_pipelines(gpu *g);

#endif
