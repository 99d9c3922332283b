// What each of an instance's devices can do, and which to use.
#ifndef GNOMON_VULKAN_DEVICE_PHYSICAL_DEVICES_H
#define GNOMON_VULKAN_DEVICE_PHYSICAL_DEVICES_H

#include "render/vulkan/vulkan.h"

typedef struct surveyed_device {
    VkPhysicalDevice handle;
    render_device_info info;
    uint32_t queue_family;
    bool has_timestamps;
    uint32_t rank; // the default device has the highest
} surveyed_device;

typedef struct survey {
    uint32_t count;
    surveyed_device devices[RENDER_MAX_DEVICES];
} survey;

bool survey_devices(VkInstance instance, const render_extensions *extensions, survey *found, failure *why);

// See render_open_device for `choice`. The device returned can run gnomon.
const surveyed_device *survey_choose(const survey *found, const char *choice, failure *why);

// Enough of a context's descriptor for gn_get_needs.
gn_context_desc survey_context(VkInstance instance, VkPhysicalDevice device);

#endif
