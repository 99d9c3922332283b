// Labels and names for debuggers and profilers. They do nothing unless the application's instance has
// VK_EXT_debug_utils enabled.
#ifndef GNOMON_GPU_DEBUG_H
#define GNOMON_GPU_DEBUG_H

#include "gpu/gpu.h"

// Evaluates to `call`, a gn_result, and labels what it records. The label ends even if the call fails.
#define GPU_PASS(g, commands, name, call) \
    (gn_gpu_begin_label(g, commands, name), gn_gpu_end_label(g, commands, call))

// Names an object, whose type is VK_OBJECT_TYPE_ followed by `type`.
#define GPU_NAME(g, type, handle, name) gn_gpu_name(g, VK_OBJECT_TYPE_##type, (uint64_t)(handle), name)

void gn_gpu_load_debug_utils(gpu *g);

// Only the macros above need these.
void gn_gpu_begin_label(const gpu *g, VkCommandBuffer commands, const char *name);
gn_result gn_gpu_end_label(const gpu *g, VkCommandBuffer commands, gn_result result);
gn_result gn_gpu_name(const gpu *g, VkObjectType type, uint64_t handle, const char *name);

#endif
