#include "render/vulkan/device/physical_devices.h"

#include "gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_QUEUE_FAMILIES 32

static const char *const kinds[] = {
    [VK_PHYSICAL_DEVICE_TYPE_OTHER] = "other",
    [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = "integrated GPU",
    [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = "discrete GPU",
    [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = "virtual GPU",
    [VK_PHYSICAL_DEVICE_TYPE_CPU] = "CPU",
};

gn_context_desc physical_device_context(const vulkan_instance *instance, VkPhysicalDevice device) {
    gn_context_desc desc = gn_default_context();
    desc.get_instance_proc_addr = instance->vk.GetInstanceProcAddr;
    desc.instance = instance->handle;
    desc.physical_device = device;
    return desc;
}

// This is the log callback for gn_get_needs, whose message names what the device lacks.
static void note_missing(void *user, const char *message) {
    static const char prefix[] = "the device lacks ";
    gnr_device_info *info = user;
    if (strncmp(message, prefix, strlen(prefix)) == 0)
        snprintf(info->missing, sizeof info->missing, "%s", message + strlen(prefix));
    else
        snprintf(info->missing, sizeof info->missing, "a working driver (%s)", message);
}

static bool offers(const gn_context_desc *desc, gn_tracer tracer) {
    gn_needs needs = gn_default_needs();
    return gn_get_needs(desc, tracer, &needs) == GN_SUCCESS;
}

// Picks a compute queue family, with graphics if there is one, and returns its capabilities.
static VkQueueFlags find_queue(const vulkan_functions *vk, physical_device *device) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(device->handle, &count, families);
    VkQueueFlags best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFlags flags = families[i].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
        if (flags & VK_QUEUE_COMPUTE_BIT && flags > best) {
            best = flags;
            device->queue_family = i;
            device->has_timestamps = families[i].timestampValidBits > 0;
        }
    }
    return best;
}

static bool draws_four_samples(const vulkan_functions *vk, VkPhysicalDevice device, VkFormat format,
                               VkImageUsageFlags usage) {
    VkImageFormatProperties image;
    return vk->GetPhysicalDeviceImageFormatProperties(
               device, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, usage | VK_IMAGE_USAGE_SAMPLED_BIT,
               0, &image) == VK_SUCCESS &&
           image.sampleCounts & VK_SAMPLE_COUNT_4_BIT;
}

// A fragment shader can read gl_PrimitiveID only on a device with geometry shaders.
static bool can_rasterise(const vulkan_functions *vk, VkPhysicalDevice device,
                          const VkPhysicalDeviceLimits *limits) {
    VkPhysicalDeviceFeatures features;
    vk->GetPhysicalDeviceFeatures(device, &features);
    return features.geometryShader && features.multiDrawIndirect && features.drawIndirectFirstInstance &&
           limits->standardSampleLocations &&
           draws_four_samples(vk, device, RENDER_VISIBILITY_FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) &&
           draws_four_samples(vk, device, RENDER_DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

static uint64_t largest_heap(const vulkan_functions *vk, VkPhysicalDevice device) {
    VkPhysicalDeviceMemoryProperties memory;
    vk->GetPhysicalDeviceMemoryProperties(device, &memory);
    uint64_t largest = 0;
    for (const VkMemoryHeap *heap = memory.memoryHeaps; heap < memory.memoryHeaps + memory.memoryHeapCount;
         heap++)
        if (heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT && heap->size > largest)
            largest = heap->size;
    return largest;
}

static void describe_driver(const gn_context_desc *desc, uint32_t version, gnr_device_info *info) {
    gpu g;
    if (gn_gpu_inspect(&g, desc) == GN_SUCCESS) {
        snprintf(info->driver, sizeof info->driver, "%s %s", g.properties12.driverName,
                 g.properties12.driverInfo);
        info->subgroup_size = g.lanes;
    } else {
        snprintf(info->driver, sizeof info->driver, "Vulkan %u.%u", VK_API_VERSION_MAJOR(version),
                 VK_API_VERSION_MINOR(version));
    }
}

static bool has_swapchain(const vulkan_functions *vk, VkPhysicalDevice device) {
    uint32_t count = 0;
    if (vk->EnumerateDeviceExtensionProperties(device, NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *offered = calloc(count + 1, sizeof *offered);
    bool found = false;
    if (offered && vk->EnumerateDeviceExtensionProperties(device, NULL, &count, offered) >= 0)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(offered[i].extensionName, VK_KHR_SWAPCHAIN_EXTENSION_NAME) == 0;
    free(offered);
    return found;
}

static const char *lack_of_queue(const vulkan_instance *instance, const render_extensions *extensions,
                                 const physical_device *device, VkQueueFlags queue) {
    if (!queue)
        return "a compute queue";
    if (extensions->presents &&
        !(has_swapchain(&instance->vk, device->handle) &&
          extensions->presents(instance->handle, device->handle, device->queue_family)))
        return "a way to draw on this display";
    return NULL;
}

static void describe(const vulkan_instance *instance, const render_extensions *extensions,
                     physical_device *device) {
    const vulkan_functions *vk = &instance->vk;
    gnr_device_info *info = &device->info;
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(device->handle, &properties);
    size_t kind = (size_t)properties.deviceType < COUNT_OF(kinds) ? (size_t)properties.deviceType : 0;
    snprintf(info->name, sizeof info->name, "%s", properties.deviceName);
    info->kind = kinds[kind];
    info->memory_bytes = largest_heap(vk, device->handle);
    info->waking_seconds = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 0 : 0.5;

    gn_context_desc quiet = physical_device_context(instance, device->handle), noting = quiet;
    noting.user = info;
    noting.log = note_missing;
    describe_driver(&quiet, properties.apiVersion, info);
    VkQueueFlags queue = find_queue(vk, device);
    const char *lack = lack_of_queue(instance, extensions, device, queue);
    if (lack)
        snprintf(info->missing, sizeof info->missing, "%s", lack);
    else if (!offers(&noting, GN_TRACER_BEAM) && !info->missing[0])
        snprintf(info->missing, sizeof info->missing, "a working driver");
    if (info->missing[0])
        return;
    info->has_query = offers(&quiet, GN_TRACER_QUERY);
    info->has_pipeline = offers(&quiet, GN_TRACER_PIPELINE);
    info->has_raster = queue & VK_QUEUE_GRAPHICS_BIT && can_rasterise(vk, device->handle, &properties.limits);
}

bool physical_devices_list(const vulkan_instance *instance, const render_extensions *extensions,
                           physical_devices *found, failure *why) {
    VkPhysicalDevice handles[MOST_VULKAN_DEVICES];
    found->count = MOST_VULKAN_DEVICES;
    VkResult result = instance->vk.EnumeratePhysicalDevices(instance->handle, &found->count, handles);
    if (result == VK_ERROR_INITIALIZATION_FAILED) // There are drivers, but none has a device.
        found->count = 0;
    else if (result < 0)
        return FAIL(why, "cannot list the Vulkan devices: VkResult %d", (int)result);
    for (uint32_t i = 0; i < found->count; i++) {
        found->devices[i] = (physical_device){.handle = handles[i]};
        describe(instance, extensions, &found->devices[i]);
    }
    return true;
}
