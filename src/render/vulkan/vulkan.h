// The Vulkan objects behind a device and a renderer, for presenting to a window and for tests that call
// libgnomon directly.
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
    VkQueue queue; // It supports compute, and graphics too if the device has any.
    uint32_t queue_family;
    bool has_timestamps;
    gn_context_desc context; // It lacks only a log callback. Every tracer that the device has is enabled.
} render_vulkan;

// What a window needs of the instance and the device.
typedef struct render_extensions {
    const char *const *instance;
    uint32_t instance_count;
    // Returns whether a queue family can present to the display. If this is set, only a device that can is
    // chosen, and swapchains are enabled on it.
    int (*presents)(VkInstance instance, VkPhysicalDevice device, uint32_t queue_family);
} render_extensions;

// Does the same as render_open_device, and also enables `extensions`.
render_device *render_open_device_with(const char *choice, const render_extensions *extensions, failure *why);

// The result is valid until the device is closed.
const render_vulkan *render_get_vulkan(const render_device *device);

// GNOMON_VALIDATE=1 turns the validation layer on, with its synchronisation checks. This returns the first
// warning or error that the layer has given for the device, or null.
const char *render_validation_message(const render_device *device);

// What render_read copies from, with its rows tightly packed. One of the two is set, and it stays in place
// until the next resize.
typedef struct render_picture {
    VkDeviceAddress address;
    const uint8_t *pixels; // A picture that is too large for the device's budget lies in host memory.
} render_picture;

// Commands that are submitted to the device's queue between two calls of render_draw may read it with no
// barrier of their own.
render_picture render_get_picture(const renderer *r);

#endif
