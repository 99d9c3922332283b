// The Vulkan device, and the objects behind it, which serve presenting to a window and tests that call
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
struct render_extensions {
    const char *const *instance;
    uint32_t instance_count;
    // Returns whether a queue family can present to the display. If this is set, only a device that can is
    // chosen, and swapchains are enabled on it.
    int (*presents)(VkInstance instance, VkPhysicalDevice device, uint32_t queue_family);
};

// Describes the Vulkan devices. Having none is a failure.
bool vulkan_list_devices(gnr_device_info infos[GNR_MAX_DEVICES], uint32_t *count, failure *why);

// `choice` is a device's number or a part of its name. Null takes the best GPU, or else the CPU driver.
vulkan_device *vulkan_open_device(const char *choice, const render_extensions *extensions, failure *why);
void vulkan_close_device(vulkan_device *device);
const gnr_device_info *vulkan_describe_device(const vulkan_device *device);

renderer *vulkan_create_renderer(vulkan_device *device, const scene *s, const gnr_renderer_desc *setup,
                                 failure *why);

// The result is valid until the device is closed.
const render_vulkan *vulkan_get_objects(const vulkan_device *device);

// GNOMON_VALIDATE=1 turns the validation layer on, with its synchronisation checks. This returns the first
// warning or error that the layer has given for the device, or null.
const char *vulkan_validation_message(const vulkan_device *device);

#endif
