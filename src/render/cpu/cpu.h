// The CPU device: native code on all the cores, which traces packets of rays with Embree.
#ifndef GNOMON_RENDER_CPU_H
#define GNOMON_RENDER_CPU_H

#include "render/renderer.h"
#include "render/sums/backend.h"

// `threads` is as in gnr_device_desc. The device has no state but this description.
gnr_device_info cpu_describe_device(uint32_t threads);

renderer *cpu_create_renderer(const gnr_device_info *device, const scene *s, const gnr_renderer_desc *setup,
                              failure *why);

summer *cpu_create_summer(const gnr_device_info *device, const scene *s, const site_list *sites,
                          failure *why);

// Refuses the tracers of the Vulkan device.
bool cpu_check_tracer(gnr_tracer tracer, failure *why);

#endif
