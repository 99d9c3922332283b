// Creates the VkInstance, with the validation layer if GNOMON_VALIDATE=1 asks for it.
#ifndef GNOMON_VULKAN_DEVICE_INSTANCE_H
#define GNOMON_VULKAN_DEVICE_INSTANCE_H

#include "render/vulkan/device/loader.h"
#include "render/vulkan/vulkan.h"

#include <stdatomic.h>

typedef struct vulkan_instance {
    vulkan_loader loader;
    VkInstance handle;
    vulkan_functions vk;
    VkDebugUtilsMessengerEXT messenger;
    failure complaint; // The validation layer's first message, which may come on any share's thread.
    atomic_bool is_complaint_begun, is_complaint_whole;
    bool lacks_validation; // It was asked for, and that is why the instance failed to open.
} vulkan_instance;

// `instance` starts zeroed and must not move. Close it whether or not this succeeds.
bool vulkan_open_instance(vulkan_instance *instance, const render_extensions *extensions, failure *why);
void vulkan_close_instance(vulkan_instance *instance);

// Sets a message that says why there may be no device and what to do, and returns false.
bool vulkan_explain_no_device(failure *why);

#endif
