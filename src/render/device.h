// The Vulkan instance, device and queue that the renderer owns.
#ifndef GNOMON_RENDER_DEVICE_H
#define GNOMON_RENDER_DEVICE_H

#include "base/failure.h"

#include <stdint.h>

#define RENDER_MAX_DEVICES 32

typedef struct render_device render_device;

typedef struct render_device_info {
    char name[256];
    char driver[520];
    const char *kind;  // "discrete GPU", "integrated GPU", "virtual GPU", "CPU" or "other"
    char missing[128]; // the first thing it lacks to run gnomon at all, or empty
    uint32_t subgroup_size;
    uint64_t memory_bytes;
    double waking_seconds; // of work, to be sure that it has left its idle clocks
    bool has_query, has_pipeline, has_raster;
    bool is_default;
} render_device_info;

// Describes every device, in the order that `--device N` counts them. Having none is a failure.
bool render_list_devices(render_device_info infos[RENDER_MAX_DEVICES], uint32_t *count, failure *why);

// `choice` is a device's number or a part of its name; null takes the best GPU, else the CPU driver.
render_device *render_open_device(const char *choice, failure *why);
void render_close_device(render_device *device);
const render_device_info *render_describe_device(const render_device *device);

#endif
