#include "render/vulkan/device/instance.h"

#include "gpu/gpu.h"

#include <stdlib.h>
#include <sys/resource.h>

#define MAX_EXTENSIONS 16

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT types,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types;
    vulkan_instance *instance = user;
    if (!atomic_exchange(&instance->is_complaint_begun, true)) {
        failure_set(&instance->complaint, "%s", data->pMessage);
        instance->is_complaint_whole = true;
    }
    return VK_FALSE;
}

static bool listen(vulkan_instance *instance, failure *why) {
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = complain,
        .pUserData = instance};
    PFN_vkCreateDebugUtilsMessengerEXT create = instance->vk.CreateDebugUtilsMessengerEXT;
    return (create && create(instance->handle, &info, NULL, &instance->messenger) == VK_SUCCESS) ||
           FAIL(why, "cannot listen to the Vulkan validation layer");
}

bool vulkan_explain_no_device(failure *why) {
    // The loader silently skips a driver that it has no address space to load.
    struct rlimit memory;
    if (getrlimit(RLIMIT_AS, &memory) == 0 && memory.rlim_cur != RLIM_INFINITY)
        return FAIL(
            why, "no Vulkan device: there is no driver, or the limit of %llu MB on memory is too low for it",
            (unsigned long long)memory.rlim_cur / 1000000);
    return FAIL(why, "no Vulkan device; install a GPU's driver, or mesa-vulkan-drivers");
}

static bool explain(VkResult result, failure *why) {
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return vulkan_explain_no_device(why);
    case VK_ERROR_LAYER_NOT_PRESENT:
        return FAIL(why, "GNOMON_VALIDATE is set, but the Vulkan layer %s is not installed",
                    validation_layer);
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return FAIL(why, "the Vulkan driver lacks an instance extension that is needed");
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return FAIL(why, "out of memory while starting Vulkan");
    default:
        return FAIL(why, "cannot start Vulkan: VkResult %d", (int)result);
    }
}

bool vulkan_open_instance(vulkan_instance *instance, const render_extensions *extensions, failure *why) {
    const char *setting = getenv("GNOMON_VALIDATE");
    bool validates = setting && strcmp(setting, "1") == 0;
    const char *names[MAX_EXTENSIONS] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                         VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    uint32_t count = validates ? 2 : 0;
    if (extensions->instance_count > MAX_EXTENSIONS - count)
        return FAIL(why, "the window needs too many Vulkan extensions");
    for (uint32_t i = 0; i < extensions->instance_count; i++)
        names[count++] = extensions->instance[i];

    VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                      .enabledValidationFeatureCount = 1,
                                      .pEnabledValidationFeatures = &synchronisation};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "gnomon",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = validates ? &checks : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = validates,
                                 .ppEnabledLayerNames = &validation_layer,
                                 .enabledExtensionCount = count,
                                 .ppEnabledExtensionNames = names};
    VkInstance handle;
    if (!loader_open(&instance->loader, why))
        return false;
    VkResult result = instance->loader.CreateInstance(&info, NULL, &handle);
    instance->lacks_validation = validates && result == VK_ERROR_LAYER_NOT_PRESENT;
    if (!explain(result, why))
        return false;
    instance->handle = handle;
    if (!loader_find_functions(&instance->loader, handle, &instance->vk, why))
        return false;
    instance->lacks_validation = validates && !listen(instance, why);
    return !instance->lacks_validation;
}

void vulkan_close_instance(vulkan_instance *instance) {
    if (instance->messenger)
        instance->vk.DestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->vk.DestroyInstance)
        instance->vk.DestroyInstance(instance->handle, NULL);
    loader_close(&instance->loader);
}
