// Opens the system's Vulkan loader at run time, so that a program which never uses Vulkan does not need one.
#ifndef GNOMON_VULKAN_DEVICE_LOADER_H
#define GNOMON_VULKAN_DEVICE_LOADER_H

#include "base/failure.h"
#include "render/vulkan/device/functions.h"

typedef struct vulkan_loader {
    void *library;
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_vkCreateInstance CreateInstance;
} vulkan_loader;

// `loader` starts zeroed. Close it whether or not this succeeds, and only after its instances are destroyed.
bool loader_open(vulkan_loader *loader, failure *why);
void loader_close(vulkan_loader *loader);

// Fills in every function that there is, even if it fails because one of Vulkan 1.3 is missing.
bool loader_find_functions(const vulkan_loader *loader, VkInstance instance, vulkan_functions *vk,
                           failure *why);

#endif
