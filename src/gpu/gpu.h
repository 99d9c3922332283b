// A Vulkan device with its properties, error reporting, host memory and frame counter.
//
// This folder is an internal library. libgnomon and the renderer each link a private copy, and each opens a
// `gpu` of its own on the same VkDevice.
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

// Logs a message, and evaluates to `result`.
#define GPU_FAIL(g, result, ...) (gn_gpu_log(g, __VA_ARGS__), (result))

#define REQUIRE(g, condition, ...)                              \
    do {                                                        \
        if (!(condition))                                       \
            return GPU_FAIL(g, GN_ERROR_ARGUMENT, __VA_ARGS__); \
    } while (0)

// Calls a device function, and names it if it fails.
#define GPU_CALL(g, name, ...) gn_gpu_check(g, (g)->vk.name((g)->device, __VA_ARGS__), "vk" #name)

// Copies the application's descriptor over `into`. Fields that an older header lacks keep their values in
// `into`.
#define GPU_READ_DESC(g, into, from) gn_gpu_read_desc(g, into, sizeof *(into), from, #from)

// A capability is a set of extensions and features. The two for rays include GPU_COMPUTE.
typedef enum gpu_capability {
    GPU_COMPUTE,
    GPU_RAY_QUERY,
    GPU_RAY_PIPELINE,
    GPU_CAPABILITIES,
} gpu_capability;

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
    uint32_t lanes; // Kernels that pin their subgroup size get this one.
    // About this many subgroups keep the device busy. Vulkan does not say, and a rough guess will do.
    uint32_t busy_subgroups;
    bool has_query, has_ray_pipeline, has_debug_utils;
    const char *missing[GPU_CAPABILITIES]; // Each names a requirement that is not met, or is null.
    bool limits_loops;      // The driver is lavapipe, which may cut loops short; see jobs.glsl.
    bool runs_every_branch; // It runs a branch that no lane takes, and each loop in it once.

    uint64_t frame;          // The frame that is being recorded, counted from 1.
    uint64_t finished_frame; // The latest frame that the GPU is known to have finished.

    struct gpu_block *blocks;
    struct gpu_range *retired;
    struct gpu_range *staging; // Staging memory is being taken from this chunk.
    VkDeviceSize staging_used;
    uint64_t staging_bytes;

    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    struct gpu_pipeline *pipelines, *listed_pipelines; // The second are yet to be compiled.
    uint32_t pipeline_count;
    struct gpu_descriptor_pool *descriptor_pools;
} gpu;

// Fills in enough of `g` to log and to query the physical device. It needs no gn_gpu_close.
gn_result gn_gpu_inspect(gpu *g, const gn_context_desc *desc);

// Call gn_gpu_close whether or not this succeeds.
gn_result gn_gpu_open(gpu *g, const gn_context_desc *desc);
void gn_gpu_close(gpu *g);

// These have the same contracts as gn_begin_frame and gn_finish_frames.
void gn_gpu_begin_frame(gpu *g);
void gn_gpu_finish_frames(gpu *g);

void gn_gpu_log(const gpu *g, const char *format, ...);
gn_result gn_gpu_check(const gpu *g, VkResult result, const char *what);
gn_result gn_gpu_read_desc(const gpu *g, void *into, size_t size, const void *from, const char *name);

// These use the application's allocation callbacks. They do not log, so any thread may call them.
void *gn_host_allocate(const gpu *g, size_t count, size_t size);
void gn_host_free(const gpu *g, void *memory);

// Sets the pointer at `pointer` to `count` zeroed elements.
gn_result gn_host_new(const gpu *g, void *pointer, size_t count, size_t size);

// Grows the array at `pointer` to hold `count` elements, zeroing the new ones.
gn_result gn_host_reserve(const gpu *g, void *pointer, uint32_t *capacity, uint32_t count, size_t size);

static inline bool is_cpu(const gpu *g) {
    return g->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

#endif
