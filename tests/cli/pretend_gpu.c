// Stands in for the Vulkan loader, and passes every device of the real one off as a GPU. It reads the
// working folder: `real-loader` links to the loader, and no device opens while `busy` exists. Each start of
// Vulkan adds a line to `starts`.
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static PFN_vkGetPhysicalDeviceProperties get_real_properties;

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device,
                                                 VkPhysicalDeviceProperties *properties) {
    get_real_properties(device, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    snprintf(properties->deviceName, sizeof properties->deviceName, "Pretender");
}

static VKAPI_ATTR VkResult VKAPI_CALL refuse_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device) {
    (void)physical, (void)info, (void)allocator, (void)device;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void note_start(void) {
    FILE *starts = fopen("starts", "a");
    if (starts) {
        fputs("start\n", starts);
        fclose(starts);
    }
}

__attribute__((visibility("default"))) VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL
vkGetInstanceProcAddr(VkInstance instance, const char *name);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    void *loader = dlopen("./real-loader", RTLD_NOW | RTLD_LOCAL);
    if (!loader)
        return NULL;
    PFN_vkVoidFunction real =
        ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, name);
    if (strcmp(name, "vkCreateInstance") == 0)
        note_start();
    if (strcmp(name, "vkCreateDevice") == 0 && access("busy", F_OK) == 0)
        return (PFN_vkVoidFunction)refuse_device;
    if (strcmp(name, "vkGetPhysicalDeviceProperties") != 0)
        return real;
    get_real_properties = (PFN_vkGetPhysicalDeviceProperties)real;
    return (PFN_vkVoidFunction)get_properties;
}
