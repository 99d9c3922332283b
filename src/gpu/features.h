// The extensions and features behind each gpu_capability: what a device offers, and what its host enabled.
#ifndef GNOMON_GPU_FEATURES_H
#define GNOMON_GPU_FEATURES_H

#include "gpu/gpu.h"

#define GPU_MOST_EXTENSIONS 4 // All the capabilities together need this many.

// Fills `g->missing` from what the physical device offers. Fails if its subgroups will not do.
gn_result gn_gpu_check_offered(gpu *g);

// Fills `g->missing` from the host's VkDeviceCreateInfo. Fails without GPU_COMPUTE.
gn_result gn_gpu_check_enabled(gpu *g);

// Adds a capability's extensions and features to `needs`, and chains its structs.
void gn_gpu_add_needs(gn_needs *needs, gpu_capability capability);

#endif
