#include "engine.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_DEVICES 16

void check_vulkan(VkResult result, const char *call) {
    if (result < 0) {
        fprintf(stderr, "%s failed with VkResult %d\n", call, result);
        exit(1);
    }
}

static bool find_graphics_queue(VkPhysicalDevice device, uint32_t *family) {
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (*family = 0; *family < count; ++*family)
        if ((families[*family].queueFlags & wanted) == wanted)
            return true;
    return false;
}

void engine_open(engine *e) {
    static const float priority = 1;
    *e = (engine){.queue_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                 .queueCount = 1,
                                 .pQueuePriorities = &priority}};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VULKAN(vkCreateInstance(&info, NULL, &e->instance));

    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES, family;
    VULKAN(vkEnumeratePhysicalDevices(e->instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        bool is_better = !e->physical_device || properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
        if (is_better && properties.apiVersion >= VK_API_VERSION_1_3 &&
            find_graphics_queue(devices[i], &family)) {
            e->physical_device = devices[i];
            e->queue_info.queueFamilyIndex = family;
        }
    }
    if (!e->physical_device) {
        fputs("no device can draw with Vulkan 1.3\n", stderr);
        exit(1);
    }
}

void engine_create_device(engine *e, const void *features, VkPhysicalDeviceVulkan13Features *vulkan13,
                          const char *const *extensions, uint32_t extension_count) {
    vulkan13->dynamicRendering = vulkan13->synchronization2 = VK_TRUE;
    e->device_info = (VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                          .pNext = features,
                                          .queueCreateInfoCount = 1,
                                          .pQueueCreateInfos = &e->queue_info,
                                          .enabledExtensionCount = extension_count,
                                          .ppEnabledExtensionNames = extensions};
    VULKAN(vkCreateDevice(e->physical_device, &e->device_info, NULL, &e->device));
    vkGetDeviceQueue(e->device, e->queue_info.queueFamilyIndex, 0, &e->queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = e->queue_info.queueFamilyIndex};
    VULKAN(vkCreateCommandPool(e->device, &pool, NULL, &e->pool));
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = e->pool,
                                                .commandBufferCount = 1};
        VULKAN(vkAllocateCommandBuffers(e->device, &commands, &e->commands[i]));
        VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL, VK_FENCE_CREATE_SIGNALED_BIT};
        VULKAN(vkCreateFence(e->device, &fence, NULL, &e->fences[i]));
    }
}

void engine_close(engine *e) {
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroyFence(e->device, e->fences[i], NULL);
    vkDestroyCommandPool(e->device, e->pool, NULL);
    vkDestroyDevice(e->device, NULL);
    vkDestroyInstance(e->instance, NULL);
}

VkCommandBuffer engine_begin_frame(engine *e) {
    e->slot = (e->slot + 1) % FRAMES_IN_FLIGHT;
    VULKAN(vkWaitForFences(e->device, 1, &e->fences[e->slot], VK_TRUE, UINT64_MAX));
    VULKAN(vkResetFences(e->device, 1, &e->fences[e->slot]));
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VULKAN(vkBeginCommandBuffer(e->commands[e->slot], &info));
    return e->commands[e->slot];
}

void engine_submit(engine *e) {
    VULKAN(vkEndCommandBuffer(e->commands[e->slot]));
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &e->commands[e->slot]};
    VULKAN(vkQueueSubmit(e->queue, 1, &info, e->fences[e->slot]));
}
