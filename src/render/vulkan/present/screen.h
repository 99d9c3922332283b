// Composes a frame and its overlays on the device, and puts the result in a window.
#ifndef GNOMON_RENDER_VULKAN_PRESENT_SCREEN_H
#define GNOMON_RENDER_VULKAN_PRESENT_SCREEN_H

#include "render/vulkan/present/swapchain.h"

typedef struct screen {
    vulkan_device *device;
    gnr_swapchain_desc window;
    swapchain swapchain;
    gpu_range *pixels;
    VkFence idle;
} screen;

// `s` starts zeroed. Close it whether or not this succeeds.
bool screen_open(screen *s, vulkan_device *device, const gnr_swapchain_desc *window, failure *why);
void screen_close(screen *s);

// Waits for the device, and calls the window's `waiting` meanwhile.
bool screen_wait(screen *s, failure *why);

// Shows the last frame of `r`, or none if that is null, in place of the descriptor's renderer.
bool screen_show(screen *s, const renderer *r, const gnr_present_desc *desc, bool *was_shown, failure *why);

#endif
