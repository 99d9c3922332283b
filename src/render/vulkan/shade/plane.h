// A plane holds a picture in one format. One that fits a budget stays on the device. A larger one is spilled:
// the device holds only the region that is being drawn, and each region is copied to host memory.
#ifndef GNOMON_VULKAN_SHADE_PLANE_H
#define GNOMON_VULKAN_SHADE_PLANE_H

#include "render/vulkan/device/workspace.h"

// It starts zeroed, and takes no memory until it is sized.
typedef struct plane {
    uvec2 size;
    uint32_t pixel_bytes;
    gpu_range *range;
    char *spilled; // It is null if the whole picture is in `range`.
} plane;

void plane_destroy(workspace *w, plane *p);

// Makes room for a picture. What the plane held is lost.
gn_result plane_resize(workspace *w, plane *p, uvec2 size, uint32_t pixel_bytes, uint64_t budget);

// Gives the address of a region's first pixel, and the pixels from each of its rows to the next.
gn_result plane_locate(workspace *w, plane *p, rectangle region, VkDeviceAddress *address, uint32_t *pitch);

#endif
