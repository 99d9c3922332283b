// Checks that the device can draw a setup, and chooses the kind of visibility if that is automatic.
#ifndef GNOMON_VULKAN_CHOICES_H
#define GNOMON_VULKAN_CHOICES_H

#include "gpu/gpu.h"
#include "render/renderer.h"

gn_result choices_resolve(const gpu *g, const gnr_device_info *device, gnr_renderer_desc *setup);

gn_result choices_check_tracer(const gpu *g, const gnr_device_info *device, gnr_tracer tracer);

#endif
