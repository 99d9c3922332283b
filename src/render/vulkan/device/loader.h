// A Vulkan instance, with the validation layer where GNOMON_VALIDATE=1 asks for it.
#ifndef GNOMON_VULKAN_DEVICE_LOADER_H
#define GNOMON_VULKAN_DEVICE_LOADER_H

#include "render/vulkan/vulkan.h"

typedef struct vulkan_instance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    failure complaint; // the validation layer's first; empty without one
} vulkan_instance;

// `instance` starts zeroed and must not move. Close it whether or not this succeeds.
bool vulkan_open_instance(vulkan_instance *instance, const render_extensions *extensions, failure *why);
void vulkan_close_instance(vulkan_instance *instance);

// Says what to do about it, and is false.
bool vulkan_explain_no_device(failure *why);

#endif
