// Times consecutive intervals of a command buffer with timestamp queries. If the queue has no timestamps,
// every interval reads as 0.
#ifndef GNOMON_VULKAN_DEVICE_TIMER_H
#define GNOMON_VULKAN_DEVICE_TIMER_H

#include "render/vulkan/device/workspace.h"

typedef struct pass_timer {
    VkQueryPool pool; // The workspace owns it.
    uint32_t interval_count;
} pass_timer;

gn_result pass_timer_create(workspace *w, uint32_t interval_count, pass_timer *timer);

// Marks the start of an interval. Mark each in order from 0, and then `interval_count` for the end of the
// last.
void pass_timer_mark(const workspace *w, const pass_timer *timer, uint32_t interval);

// Writes each interval's length in milliseconds. The GPU must have finished the commands.
gn_result pass_timer_read(const workspace *w, const pass_timer *timer, double *intervals);

#endif
