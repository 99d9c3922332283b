// A window's surface and swapchain, which are filled by copying from a buffer.
#ifndef GNOMON_RENDER_VULKAN_PRESENT_SWAPCHAIN_H
#define GNOMON_RENDER_VULKAN_PRESENT_SWAPCHAIN_H

#include "render/vulkan/device/queue.h"

#include <gnomon/present.h>

#define SWAPCHAIN_MAX_IMAGES 16

typedef struct swapchain {
    render_queue *queue;
    VkSurfaceKHR surface;
    VkSurfaceFormatKHR format;
    bool is_bgra;
    VkFence acquired;

    VkSwapchainKHR handle;
    VkExtent2D size, window_size;
    bool is_stale;
    uint32_t image_count, current;
    VkImage images[SWAPCHAIN_MAX_IMAGES];
    VkSemaphore filled[SWAPCHAIN_MAX_IMAGES];
} swapchain;

// `s` starts zeroed. Close it whether or not this succeeds. Failures are logged to the queue.
gn_result swapchain_open(swapchain *s, render_queue *queue, const gnr_swapchain_desc *window);
void swapchain_close(swapchain *s);

// Takes the next image, and follows the window's size. `has_image` is false while the window has none to
// give.
gn_result swapchain_acquire(swapchain *s, VkExtent2D window_size, bool *has_image);

// Records a copy of `size` pixels of 4 bytes into the image.
void swapchain_record_copy(const swapchain *s, VkCommandBuffer commands, const gpu_range *pixels);

// Shows the image once all that was submitted has run. `is_stale` then says that it may not have been seen.
gn_result swapchain_present(swapchain *s);

#endif
