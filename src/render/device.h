// Lists and opens the devices that a renderer can draw on.
#ifndef GNOMON_RENDER_DEVICE_H
#define GNOMON_RENDER_DEVICE_H

#include "render/device_list.h"

typedef struct vulkan_device vulkan_device;
typedef struct render_extensions render_extensions;

typedef struct render_device {
    gnr_device_info info;  // Of the device that draws.
    uint32_t threads;      // Those that may work for it, counting the caller.
    vulkan_device *vulkan; // Beside the CPU device it only presents, and is null if there is no window.
} render_device;

// Describes every device, in the order that `--device N` counts them.
bool render_list_devices(device_list *list, failure *why);

// `display` says what a window needs of the device. It is null if there is no window.
render_device *render_open_device(const gnr_device_desc *desc, const render_extensions *display,
                                  failure *why);
// `device` must have no window.
render_device *render_share_device(render_device *device, uint32_t threads, failure *why);
void render_close_device(render_device *device);
const gnr_device_info *render_describe_device(const render_device *device);

#endif
