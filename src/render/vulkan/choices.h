// Checks what a renderer is asked for against its device, and makes the automatic choices.
#ifndef GNOMON_VULKAN_CHOICES_H
#define GNOMON_VULKAN_CHOICES_H

#include "gpu/gpu.h"
#include "render/renderer.h"

gn_result setup_resolve(const gpu *g, const render_device_info *device, render_setup *setup);
gn_result setup_check_frame(const gpu *g, const render_device_info *device, const scene *s,
                            const render_frame *frame);

#endif
