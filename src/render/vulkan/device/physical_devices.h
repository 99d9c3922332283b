// Finds what each physical device can do, and chooses one.
#ifndef GNOMON_VULKAN_DEVICE_PHYSICAL_DEVICES_H
#define GNOMON_VULKAN_DEVICE_PHYSICAL_DEVICES_H

#include "render/vulkan/device/instance.h"

typedef struct physical_device {
    VkPhysicalDevice handle;
    gnr_device_info info;
    uint32_t queue_family;
    bool has_timestamps;
    uint32_t rank; // The default device has the highest. It is 0 for one that cannot run gnomon.
} physical_device;

typedef struct physical_devices {
    uint32_t count;
    physical_device devices[GNR_MAX_DEVICES];
} physical_devices;

bool physical_devices_list(const vulkan_instance *instance, const render_extensions *extensions,
                           physical_devices *found, failure *why);

// `choice` is as for vulkan_open_device. Returns a device that can run gnomon, or null.
const physical_device *physical_devices_choose(const physical_devices *found, const char *choice,
                                               failure *why);

// Returns a context descriptor with just the fields that gn_get_needs reads.
gn_context_desc physical_device_context(const vulkan_instance *instance, VkPhysicalDevice device);

#endif
