#include "render/vulkan/device/loader.h"

#include <dlfcn.h>

#ifdef __APPLE__
#define LOADER_FILE "libvulkan.1.dylib"
#define LOADER_PACKAGES "the Vulkan SDK"
#else
#define LOADER_FILE "libvulkan.so.1"
#define LOADER_PACKAGES "libvulkan1, and a GPU's driver or mesa-vulkan-drivers"
#endif

bool loader_open(vulkan_loader *loader, failure *why) {
    loader->library = dlopen(LOADER_FILE, RTLD_NOW | RTLD_LOCAL);
    if (!loader->library)
        return FAIL(why, "no Vulkan loader (%s); install " LOADER_PACKAGES, dlerror());
    loader->GetInstanceProcAddr = (PFN_vkGetInstanceProcAddr)dlsym(loader->library, "vkGetInstanceProcAddr");
    if (loader->GetInstanceProcAddr)
        loader->CreateInstance = (PFN_vkCreateInstance)loader->GetInstanceProcAddr(NULL, "vkCreateInstance");
    return loader->CreateInstance ||
           FAIL(why, LOADER_FILE " is not a Vulkan loader; install " LOADER_PACKAGES);
}

void loader_close(vulkan_loader *loader) {
    if (loader->library)
        dlclose(loader->library);
}

static PFN_vkVoidFunction find(const vulkan_loader *loader, VkInstance instance, const char *name,
                               const char **missing) {
    PFN_vkVoidFunction function = loader->GetInstanceProcAddr(instance, name);
    if (!function && missing)
        *missing = name;
    return function;
}

bool loader_find_functions(const vulkan_loader *loader, VkInstance instance, vulkan_functions *vk,
                           failure *why) {
    const char *missing = NULL;
    vk->GetInstanceProcAddr = loader->GetInstanceProcAddr;
#define FIND_REQUIRED(name) vk->name = (PFN_vk##name)find(loader, instance, "vk" #name, &missing);
#define FIND_OPTIONAL(name) vk->name = (PFN_vk##name)find(loader, instance, "vk" #name, NULL);
    VULKAN_CORE_FUNCTIONS(FIND_REQUIRED)
    VULKAN_EXTENSION_FUNCTIONS(FIND_OPTIONAL)
    return !missing || FAIL(why, "the Vulkan loader has no %s; install one for Vulkan 1.3 or later", missing);
}
