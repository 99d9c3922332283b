// Runs compute and ray-tracing kernels. All their pipelines share one layout, which has push constants and a
// descriptor set for the few images.
//
// Null `commands` make a rehearsal: a kernel is then only listed for compiling (compile.h), and barriers and
// labels do nothing.
#ifndef GNOMON_GPU_PIPELINE_H
#define GNOMON_GPU_PIPELINE_H

#include "gpu/barrier.h"
#include "gpu/debug.h"
#include "gpu/memory.h"

#define GPU_CONSTANTS 11     // Specialisation constants have the IDs 0 to 10.
#define GPU_SAMPLED_IMAGES 5 // They are bindings 0 to 4, and the storage image is binding 5.

typedef struct gpu_shader {
    const uint32_t *code;
    size_t size;
    const char *name; // that of the array, for debuggers
} gpu_shader;

#define GPU_SHADER_FIELDS(array) \
    { array, sizeof(array), #array }
#define GPU_SHADER(array) ((gpu_shader)GPU_SHADER_FIELDS(array))

// A compute shader and its specialisation constants. If `miss` is set, `shader` is a ray-generation shader
// instead, with one hit group.
typedef struct gpu_kernel {
    gpu_shader shader, miss, any_hit;
    uint32_t constants[GPU_CONSTANTS];
    bool pins_subgroups; // It requires full subgroups of gpu.lanes invocations.
} gpu_kernel;

// Dispatches x by y workgroups. Push constants may take up to 128 bytes.
gn_result gn_gpu_dispatch(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                          uint32_t push_size, uint32_t x, uint32_t y);

// Dispatches at least `groups` workgroups, in as many rows as Vulkan's limit requires. The shader numbers
// them with flat_workgroup().
gn_result gn_gpu_dispatch_flat(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                               uint32_t push_size, uint32_t groups);

// Runs either kind of kernel indirectly, with the three dimensions at `offset` in `counts`.
gn_result gn_gpu_run_indirect(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                              uint32_t push_size, const gpu_range *counts, VkDeviceSize offset);

// Binds GPU_SAMPLED_IMAGES and a storage image for the compute kernels that follow. Null ones are left out.
gn_result gn_gpu_bind_images(gpu *g, VkCommandBuffer commands, const gn_image *sampled, VkImageView storage);

// Creates a query pool that `range` owns.
gn_result gn_gpu_create_queries(gpu *g, gpu_range *range, VkQueryType type, uint32_t count);

// Reads `count` + 1 timestamps of a finished frame, and writes the milliseconds between them.
gn_result gn_gpu_read_times(const gpu *g, VkQueryPool pool, uint32_t first, uint32_t count,
                            double *intervals);

gn_result gn_gpu_create_module(const gpu *g, gpu_shader shader, VkShaderModule *module);
gn_result gn_gpu_create_layouts(gpu *g);
void gn_gpu_destroy_descriptors(gpu *g);

#endif
