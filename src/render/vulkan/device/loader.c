#include "render/vulkan/device/loader.h"

#include "gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define MAX_EXTENSIONS 16

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

#ifdef __SANITIZE_ADDRESS__
// LeakSanitizer is to judge gnomon alone. LLVM loses memory with each shader that lavapipe compiles, and all
// that a driver keeps in its own variables would count as lost once the loader unloaded it.
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM";
}

// GCC's runtime guesses the bounds of a loaded library's thread-local block from the bytes before it. Now and
// then it guesses wrongly, and crashes as it looks for leaks (google/sanitizers#1322).
__attribute__((visibility("default"))) const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}

__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}
#endif

// Mesa writes to standard error about conformance, and about a display that a container does not have.
static void quieten_drivers(void) {
    setenv("MESA_VK_IGNORE_CONFORMANCE_WARNING", "1", 0);
    if (!getenv("XDG_RUNTIME_DIR"))
        setenv("NODEVICE_SELECT", "1", 0);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT types,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types;
    failure *complaint = user;
    fprintf(stderr, "%s\n", data->pMessage);
    if (!complaint->message[0])
        failure_set(complaint, "%s", data->pMessage);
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
        .pUserData = &instance->complaint};
    PFN_vkCreateDebugUtilsMessengerEXT create = (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        instance->handle, "vkCreateDebugUtilsMessengerEXT");
    return (create && create(instance->handle, &info, NULL, &instance->messenger) == VK_SUCCESS) ||
           FAIL(why, "cannot listen to the Vulkan validation layer");
}

bool vulkan_explain_no_device(failure *why) {
    // The loader passes in silence over a driver that it has no room to load.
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
    quieten_drivers();
    VkInstance handle;
    if (!explain(vkCreateInstance(&info, NULL, &handle), why))
        return false;
    instance->handle = handle;
    return !validates || listen(instance, why);
}

void vulkan_close_instance(vulkan_instance *instance) {
    if (instance->messenger)
        ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            instance->handle, "vkDestroyDebugUtilsMessengerEXT"))(instance->handle, instance->messenger,
                                                                  NULL);
    vkDestroyInstance(instance->handle, NULL);
}
