// An image that is rendered to, and then sampled by compute shaders.
#ifndef GNOMON_VULKAN_RASTER_ATTACHMENT_H
#define GNOMON_VULKAN_RASTER_ATTACHMENT_H

#include "base/vectors.h"
#include "render/vulkan/device/workspace.h"

typedef struct attachment {
    VkImage image;
    VkDeviceMemory memory;
    VkImageAspectFlags aspect;
    VkDeviceSize bytes;
    uvec2 size;
    uint32_t samples;
    gn_image as_read; // Its view, and the layout that it is sampled in.
} attachment;

// Recreates the image if it is smaller than `size`, in which case the GPU must have finished with it. `a`
// starts zeroed. Destroy it whether or not this succeeds.
gn_result attachment_fit(workspace *w, uvec2 size, uint32_t samples, VkFormat format, attachment *a);
void attachment_destroy(workspace *w, attachment *a);

// Records the transition to the attachment layout, which discards the contents unless `keeps` is set. With
// `clears`, rendering starts by zeroing the render area.
VkRenderingAttachmentInfo attachment_to_drawing(const workspace *w, const attachment *a, bool keeps,
                                                bool clears);

// Records the transition to the layout of `as_read`.
void attachment_to_reading(const workspace *w, const attachment *a);

#endif
