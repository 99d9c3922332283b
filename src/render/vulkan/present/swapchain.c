#include "render/vulkan/present/swapchain.h"

#define MAX_FORMATS 256
#define ACQUIRE_NANOSECONDS 100000000 // A hidden window may never be given an image.

// The pixels are sRGB already and a copy converts nothing, so either kind of each format serves.
static gn_result choose_format(swapchain *s) {
    const gpu *g = &s->queue->g;
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    VkResult result = s->queue->vk->GetPhysicalDeviceSurfaceFormatsKHR(s->queue->vulkan->physical_device,
                                                                       s->surface, &count, formats);
    if (result < 0)
        return gn_gpu_check(g, result, "vkGetPhysicalDeviceSurfaceFormatsKHR");
    for (uint32_t i = 0; i < count; i++) {
        VkFormat f = formats[i].format;
        s->format = formats[i];
        s->is_bgra = f == VK_FORMAT_B8G8R8A8_UNORM || f == VK_FORMAT_B8G8R8A8_SRGB;
        if ((s->is_bgra || f == VK_FORMAT_R8G8B8A8_UNORM || f == VK_FORMAT_R8G8B8A8_SRGB) &&
            formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
            return GN_SUCCESS;
    }
    return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "the display has no sRGB format of 8 bits a channel");
}

gn_result swapchain_open(swapchain *s, render_queue *queue, const gnr_swapchain_desc *window) {
    const gpu *g = &queue->g;
    const render_vulkan *v = queue->vulkan;
    s->queue = queue;
    VkSurfaceKHR surface;
    TRY(gn_gpu_check(g, window->create_surface(window->user, v->instance, &surface),
                     "gnr_swapchain_desc.create_surface"));
    REQUIRE(g, queue->vk->DestroySurfaceKHR,
            "gnr_display_desc.extensions lacks " VK_KHR_SURFACE_EXTENSION_NAME);
    s->surface = surface;
    VkBool32 presents;
    TRY(VULKAN_CALL(s->queue, GetPhysicalDeviceSurfaceSupportKHR, v->physical_device, v->queue_family,
                    s->surface, &presents));
    REQUIRE(g, presents, "the device cannot draw in the window");
    TRY(choose_format(s));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return VULKAN_CALL(s->queue, CreateFence, g->device, &fence, NULL, &s->acquired);
}

static void destroy_images(swapchain *s, VkSwapchainKHR handle) {
    for (uint32_t i = 0; i < SWAPCHAIN_MAX_IMAGES; i++) {
        s->queue->vk->DestroySemaphore(s->queue->g.device, s->filled[i], NULL);
        s->filled[i] = VK_NULL_HANDLE;
    }
    s->queue->vk->DestroySwapchainKHR(s->queue->g.device, handle, NULL);
}

void swapchain_close(swapchain *s) {
    if (!s->surface)
        return;
    // This fails only for a lost device, which runs nothing.
    (void)s->queue->vk->DeviceWaitIdle(s->queue->g.device);
    destroy_images(s, s->handle);
    s->queue->vk->DestroyFence(s->queue->g.device, s->acquired, NULL);
    s->queue->vk->DestroySurfaceKHR(s->queue->vulkan->instance, s->surface, NULL);
}

static gn_result create_images(swapchain *s, const VkSurfaceCapabilitiesKHR *surface) {
    const gpu *g = &s->queue->g;
    uint32_t alphas = surface->supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .surface = s->surface,
                                     .minImageCount = surface->minImageCount,
                                     .imageFormat = s->format.format,
                                     .imageColorSpace = s->format.colorSpace,
                                     .imageExtent = s->size,
                                     .imageArrayLayers = 1,
                                     .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                     .preTransform = surface->currentTransform,
                                     .compositeAlpha = (VkCompositeAlphaFlagBitsKHR)(alphas & -alphas),
                                     .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                     .clipped = VK_TRUE,
                                     .oldSwapchain = s->handle};
    s->handle = VK_NULL_HANDLE;
    VkResult result = s->queue->vk->CreateSwapchainKHR(g->device, &info, NULL, &s->handle);
    destroy_images(s, info.oldSwapchain);
    // A window that is still being resized is tried again.
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        return GN_SUCCESS;
    TRY(gn_gpu_check(g, result, "vkCreateSwapchainKHR"));
    TRY(VULKAN_CALL(s->queue, GetSwapchainImagesKHR, g->device, s->handle, &s->image_count, NULL));
    s->image_count = min_u32(s->image_count, SWAPCHAIN_MAX_IMAGES);
    TRY(VULKAN_CALL(s->queue, GetSwapchainImagesKHR, g->device, s->handle, &s->image_count, s->images));
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < s->image_count; i++)
        TRY(VULKAN_CALL(s->queue, CreateSemaphore, g->device, &semaphore, NULL, &s->filled[i]));
    s->is_stale = false;
    return GN_SUCCESS;
}

static gn_result renew(swapchain *s) {
    const gpu *g = &s->queue->g;
    TRY(VULKAN_CALL(s->queue, DeviceWaitIdle, g->device));
    VkSurfaceCapabilitiesKHR surface;
    TRY(VULKAN_CALL(s->queue, GetPhysicalDeviceSurfaceCapabilitiesKHR, s->queue->vulkan->physical_device,
                    s->surface, &surface));
    REQUIRE(g, surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT,
            "the display's images cannot be copied into");
    VkExtent2D least = surface.minImageExtent, most = surface.maxImageExtent;
    s->size = surface.currentExtent;
    if (s->size.width == UINT32_MAX)
        s->size = (VkExtent2D){max_u32(least.width, min_u32(s->window_size.width, most.width)),
                               max_u32(least.height, min_u32(s->window_size.height, most.height))};
    return s->size.width && s->size.height ? create_images(s, &surface) : GN_SUCCESS;
}

gn_result swapchain_acquire(swapchain *s, VkExtent2D window_size, bool *has_image) {
    const gpu *g = &s->queue->g;
    *has_image = false;
    s->is_stale |= window_size.width != s->window_size.width || window_size.height != s->window_size.height;
    s->window_size = window_size;
    if (s->is_stale)
        TRY(renew(s));
    if (s->is_stale)
        return GN_SUCCESS;
    VkResult result = s->queue->vk->AcquireNextImageKHR(g->device, s->handle, ACQUIRE_NANOSECONDS,
                                                        VK_NULL_HANDLE, s->acquired, &s->current);
    s->is_stale = result == VK_ERROR_OUT_OF_DATE_KHR;
    if (s->is_stale || result == VK_TIMEOUT || result == VK_NOT_READY)
        return GN_SUCCESS;
    TRY(gn_gpu_check(g, result == VK_SUBOPTIMAL_KHR ? VK_SUCCESS : result, "vkAcquireNextImageKHR"));
    TRY(VULKAN_CALL(s->queue, WaitForFences, g->device, 1, &s->acquired, VK_TRUE, UINT64_MAX));
    *has_image = true;
    return VULKAN_CALL(s->queue, ResetFences, g->device, 1, &s->acquired);
}

void swapchain_record_copy(const swapchain *s, VkCommandBuffer commands, const gpu_range *pixels) {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .image = s->images[s->current],
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    s->queue->g.vk.CmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    VkBufferImageCopy copy = {.bufferOffset = pixels->offset,
                              .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {s->size.width, s->size.height, 1}};
    s->queue->vk->CmdCopyBufferToImage(commands, pixels->buffer, barrier.image, barrier.newLayout, 1, &copy);
    barrier.srcAccessMask = barrier.dstAccessMask;
    barrier.dstAccessMask = 0;
    barrier.oldLayout = barrier.newLayout;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    s->queue->g.vk.CmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

gn_result swapchain_present(swapchain *s) {
    VkQueue queue = s->queue->vulkan->queue;
    // A signal waits for all that came before it in the queue, so it needs no commands of its own.
    VkSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .signalSemaphoreCount = 1,
                           .pSignalSemaphores = &s->filled[s->current]};
    TRY(VULKAN_CALL(s->queue, QueueSubmit, queue, 1, &signal, VK_NULL_HANDLE));
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .waitSemaphoreCount = 1,
                             .pWaitSemaphores = &s->filled[s->current],
                             .swapchainCount = 1,
                             .pSwapchains = &s->handle,
                             .pImageIndices = &s->current};
    VkResult result = s->queue->vk->QueuePresentKHR(queue, &info);
    s->is_stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    return s->is_stale ? GN_SUCCESS : gn_gpu_check(&s->queue->g, result, "vkQueuePresentKHR");
}
