// The Vulkan behind a render_device, for the renderer, the viewer and tests that host the library themselves.
#ifndef GNOMON_RENDER_VULKAN_H
#define GNOMON_RENDER_VULKAN_H

#include "render/renderer.h"

#include <gnomon/gnomon.h>

#define RENDER_VISIBILITY_FORMAT VK_FORMAT_R32G32_UINT
#define RENDER_DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

typedef struct render_vulkan {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue; // has compute, and graphics where the device has any
    uint32_t queue_family;
    bool has_timestamps;
    gn_context_desc context; // complete but for the logger; every tracer that the device offers is enabled
} render_vulkan;

// Extensions that a window needs.
typedef struct render_extensions {
    const char *const *instance;
    uint32_t instance_count;
    // Whether a queue family can draw on the display. With this, the device is one that can, and has
    // swapchains.
    int (*presents)(VkInstance instance, VkPhysicalDevice device, uint32_t queue_family);
} render_extensions;

// render_open_device, with more enabled.
render_device *render_open_device_with(const char *choice, const render_extensions *extensions, failure *why);

// Holds until the device is closed.
const render_vulkan *render_get_vulkan(const render_device *device);

// GNOMON_VALIDATE=1 turns the validation layer on, with its synchronisation checks. This is the first warning
// or error that it has given for the device, or null.
const char *render_validation_message(const render_device *device);

// What render_read would copy, where it lies on the device: rows with no gap, in a buffer with TRANSFER_SRC
// usage and a device address. It stays in place until the next resize.
typedef struct render_picture {
    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceAddress address;
} render_picture;

// Commands that are submitted to the device's queue between two calls of render_draw may read it with no
// barrier of their own.
render_picture render_get_picture(const renderer *r);

#endif
