// Puts a frame and the overlay's panels in the window.
#ifndef GNOMON_VIEWER_SCREEN_H
#define GNOMON_VIEWER_SCREEN_H

#include "render/renderer.h"
#include "viewer/overlay.h"
#include "viewer/swapchain.h"

typedef struct screen {
    render_device *device;
    window *window;
    swapchain swapchain;
    gpu_range *pixels;
    VkFence idle;
} screen;

// `s` starts zeroed. Close it whether or not this succeeds.
bool screen_open(screen *s, render_device *device, window *w, failure *why);
void screen_close(screen *s);

// Waits for the device, gathering the window's events meanwhile.
bool screen_wait(screen *s, failure *why);

// Shows the last frame of `r`, or none if that is null. Unless `was_shown`, it should be tried again.
bool screen_show(screen *s, const renderer *r, const overlay *o, bool *was_shown, failure *why);

#endif
