// The Vulkan device, and the objects behind it, which serve presenting to a window and tests that call
// libgnomon directly.
#ifndef GNOMON_RENDER_VULKAN_H
#define GNOMON_RENDER_VULKAN_H

#include "render/renderer.h"
#include "render/sums/backend.h"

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

// Starts Vulkan and lists its devices, leaving room for one more, but opens none. With no loader, driver or
// device, the list is empty and `why` says so. The result is null only if memory runs out, or if validation
// was asked for and cannot run.
vulkan_device *vulkan_start(const render_extensions *extensions, device_list *list, failure *why);

// Opens one of the listed devices that lacks nothing. After a failure another may be tried. `threads` is as
// in gnr_device_desc.
bool vulkan_open_listed(vulkan_device *device, uint32_t number, uint32_t threads, failure *why);

// Does both, for a tool that needs Vulkan. `choice` is as gnr_device_desc's `name`.
vulkan_device *vulkan_open_device(const char *choice, const render_extensions *extensions, failure *why);

// Makes a device with a queue of frames, memory and pipelines of its own on an open one's VkDevice, which
// lasts until the last of them is closed.
vulkan_device *vulkan_share_device(vulkan_device *device, uint32_t threads, failure *why);
void vulkan_close_device(vulkan_device *device);
const gnr_device_info *vulkan_describe_device(const vulkan_device *device);

renderer *vulkan_create_renderer(vulkan_device *device, const scene *s, const gnr_renderer_desc *setup,
                                 failure *why);

summer *vulkan_create_summer(vulkan_device *device, const scene *s, const site_list *sites, gnr_tracer tracer,
                             failure *why);

// Returns whether all is well. If not, sets the message of the failure or of the validation layer.
bool vulkan_explain(const vulkan_device *device, gn_result result, failure *why);

// The result is valid until the device is closed.
const render_vulkan *vulkan_get_objects(const vulkan_device *device);

// GNOMON_VALIDATE=1 turns the validation layer on, with its synchronisation checks. This returns the first
// warning or error that the layer has given for the device, or null.
const char *vulkan_validation_message(const vulkan_device *device);

// Closes the device, and fails with that message. The layer finds leaked objects only then.
bool vulkan_close_validated(vulkan_device *device, failure *why);

#endif
