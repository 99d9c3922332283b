// A host's Vulkan device, with its errors, host memory and frames.
#ifndef GNOMON_GPU_GPU_H
#define GNOMON_GPU_GPU_H

#include "base/integers.h"
#include "gpu/functions.h"

#include <gnomon/gnomon.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

#define TRY(call)                  \
    do {                           \
        gn_result tried_ = (call); \
        if (tried_ != GN_SUCCESS)  \
            return tried_;         \
    } while (0)

// Logs a message and has the value `result`.
#define GPU_FAIL(g, result, ...) (gn_gpu_log(g, __VA_ARGS__), (result))

#define REQUIRE(g, condition, ...)                              \
    do {                                                        \
        if (!(condition))                                       \
            return GPU_FAIL(g, GN_ERROR_ARGUMENT, __VA_ARGS__); \
    } while (0)

// Calls a device function, and names it if it fails.
#define GPU_CALL(g, name, ...) gn_gpu_check(g, (g)->vk.name((g)->device, __VA_ARGS__), "vk" #name)

// Copies a host's descriptor over `into`, which holds the defaults of any fields that it is too old to have.
#define GPU_READ_DESC(g, into, from) gn_gpu_read_desc(g, into, sizeof *(into), from, #from)

typedef struct gpu {
    gn_context_desc host;
    gpu_functions vk;
    VkDevice device;

    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceVulkan11Properties properties11;
    VkPhysicalDeviceVulkan12Properties properties12;
    VkPhysicalDeviceVulkan13Properties properties13;
    VkPhysicalDeviceAccelerationStructurePropertiesKHR structure_properties;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR ray_pipeline_properties;
    VkPhysicalDeviceMemoryProperties memory_properties;
    uint32_t lanes; // the subgroup size that kernels pin
    bool has_query, has_ray_pipeline;
    const char *query_missing, *ray_pipeline_missing; // the first thing that the host did not enable
    bool limits_loops;      // all the loops of a shader together stop silently after 65,535 iterations
    bool runs_every_branch; // even one that no lane takes, with a turn of each loop in it

    uint64_t frame;          // the one being recorded, from 1
    uint64_t finished_frame; // the newest that the GPU is known to have finished

    struct gpu_block *blocks;
    struct gpu_range *retired;
    struct gpu_range *staging; // the chunk being handed out
    VkDeviceSize staging_used;
    uint64_t staging_bytes;

    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    struct gpu_pipeline *pipelines;
    struct gpu_descriptor_pool *descriptor_pools;
} gpu;

// Enough of `g` to ask about the physical device and to log. It needs no gn_gpu_close.
gn_result gn_gpu_inspect(gpu *g, const gn_context_desc *desc);

// Call gn_gpu_close whether or not this succeeds.
gn_result gn_gpu_open(gpu *g, const gn_context_desc *desc);
void gn_gpu_close(gpu *g);

void gn_gpu_begin_frame(gpu *g);
void gn_gpu_finish_frames(gpu *g);

void gn_gpu_log(const gpu *g, const char *format, ...);
gn_result gn_gpu_check(const gpu *g, VkResult result, const char *what);
gn_result gn_gpu_read_desc(const gpu *g, void *into, size_t size, const void *from, const char *name);

// Host memory, through the host's allocator. These two do not log, so any thread may call them.
void *gn_host_allocate(const gpu *g, size_t count, size_t size);
void gn_host_free(const gpu *g, void *memory);

// Sets the pointer at `pointer` to `count` zeroed elements.
gn_result gn_host_new(const gpu *g, void *pointer, size_t count, size_t size);

// Grows the array at `pointer` to hold `count` elements, zeroing the new ones.
gn_result gn_host_reserve(const gpu *g, void *pointer, uint32_t *capacity, uint32_t count, size_t size);

#endif
