// An image that is drawn to and then read by compute shaders.
#ifndef GNOMON_VULKAN_RASTER_ATTACHMENT_H
#define GNOMON_VULKAN_RASTER_ATTACHMENT_H

#include "gpu/types.h"
#include "render/vulkan/device/workspace.h"

typedef struct target {
    VkImage image;
    VkDeviceMemory memory;
    VkImageAspectFlags aspect;
    VkDeviceSize bytes;
    uvec2 size;
    uint32_t samples;
    gn_image as_read;
} target;

// Makes it anew unless it is at least this large, for which the GPU must be done with it. `t` starts zeroed.
// Destroy it whether or not this succeeds.
gn_result target_fit(backend *b, uvec2 size, uint32_t samples, VkFormat format, target *t);
void target_destroy(backend *b, target *t);

// Records the change to an attachment, and describes that. With `clears`, the area drawn to starts as zeros.
VkRenderingAttachmentInfo target_to_drawing(const backend *b, const target *t, bool keeps, bool clears);
void target_to_reading(const backend *b, const target *t);

#endif
