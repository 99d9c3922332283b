// Finds what each physical device can do.
#ifndef GNOMON_VULKAN_DEVICE_PHYSICAL_DEVICES_H
#define GNOMON_VULKAN_DEVICE_PHYSICAL_DEVICES_H

#include "render/vulkan/device/instance.h"

#define MOST_VULKAN_DEVICES (GNR_MAX_DEVICES - 1) // The CPU device has the last place.

typedef struct physical_device {
    VkPhysicalDevice handle;
    gnr_device_info info;
    uint32_t queue_family;
    bool has_timestamps;
} physical_device;

typedef struct physical_devices {
    uint32_t count;
    physical_device devices[MOST_VULKAN_DEVICES];
} physical_devices;

bool physical_devices_list(const vulkan_instance *instance, const render_extensions *extensions,
                           physical_devices *found, failure *why);

// Returns a context descriptor with just the fields that gn_get_needs reads.
gn_context_desc physical_device_context(const vulkan_instance *instance, VkPhysicalDevice device);

#endif
