// Shows the frames of render.h in a window, with no copy through host memory for a Vulkan device. It is apart
// from render.h because a window system speaks in Vulkan's types. The rules at the top of render.h hold here
// too.
#ifndef GNOMON_PRESENT_H
#define GNOMON_PRESENT_H

#include "render.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gnr_swapchain gnr_swapchain;

// What the window system needs of a device. GLFW and SDL each have a call for both parts.
typedef struct gnr_display_desc {
    uint32_t size;
    uint32_t extension_count;
    const char *const *extensions; // Of the Vulkan instance.
    // Returns nonzero if a queue family can present to the display.
    int (*presents)(VkInstance instance, VkPhysicalDevice device, uint32_t queue_family);
} gnr_display_desc;

// Opens a device as gnr_open_device does, from among those that can present to the display. The CPU device
// presents through the best Vulkan device that can, so it too needs one here.
GNR_API gnr_device *gnr_open_display_device(const gnr_device_desc *desc, const gnr_display_desc *display,
                                            char *error);

typedef struct gnr_swapchain_desc {
    uint32_t size;
    // Makes the window's surface, which the swapchain then owns.
    VkResult (*create_surface)(void *user, VkInstance instance, VkSurfaceKHR *surface);
    // Is called every 15 ms while the swapchain waits for the device, so that the window can keep answering
    // the desktop. It may be null, and must not call the library.
    void (*waiting)(void *user);
    void *user;
} gnr_swapchain_desc;

// A swapchain belongs to its device's thread. The device and the window must outlive it.
GNR_API gnr_swapchain *gnr_create_swapchain(gnr_device *device, const gnr_swapchain_desc *desc, char *error);

// Null is ignored.
GNR_API void gnr_destroy_swapchain(gnr_swapchain *swapchain);

// Waits until the device has finished every frame, calling `waiting` meanwhile.
GNR_API bool gnr_wait_for_device(gnr_swapchain *swapchain, char *error);

// Pixels in GNR_FORMAT_SRGB8 that are blended over the frame, from the window's pixel (x, y) rightwards and
// down. This struct never grows, so it has no `size`.
typedef struct gnr_overlay {
    uint32_t x, y, width, height;
    const void *pixels;
} gnr_overlay;

typedef struct gnr_present_desc {
    uint32_t size;
    uint32_t width, height; // The window's size in pixels, or 0 while it is minimised.
    uint32_t overlay_count;
    const gnr_overlay *overlays;
    // The lowest output of its last frame is stretched over the window. Null shows a plain dark grey.
    const gnr_renderer *renderer;
} gnr_present_desc;

// Shows a frame, and waits for the device. A window that is hidden or being resized may take none. `shown`
// is then false, and the application should try again soon.
GNR_API bool gnr_present(gnr_swapchain *swapchain, const gnr_present_desc *desc, bool *shown, char *error);

GNR_DEFAULT(gnr_display_desc, gnr_default_display)
GNR_DEFAULT(gnr_swapchain_desc, gnr_default_swapchain)
GNR_DEFAULT(gnr_present_desc, gnr_default_present)

#ifdef __cplusplus
}
#endif

#endif
