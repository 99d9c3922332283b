// The extensions and features that each tracer needs: what a device offers, and what its host enabled.
#ifndef GNOMON_GPU_FEATURES_H
#define GNOMON_GPU_FEATURES_H

#include "gpu/gpu.h"

// Does the work of gn_get_needs, which only libgnomon may define.
gn_result gn_gpu_get_needs(const gn_context_desc *desc, gn_tracer tracer, gn_needs *needs);

// Reads the host's VkDeviceCreateInfo. Fails below the floor, and notes which ray tracing is on.
gn_result gn_gpu_check_enabled(gpu *g);

#endif
