// An image that is drawn to and then read by compute shaders.
#ifndef GNOMON_RENDER_TARGET_H
#define GNOMON_RENDER_TARGET_H

#include "render/backend.h"

typedef struct target {
    VkImage image;
    VkDeviceMemory memory;
    VkImageAspectFlags aspect;
    gn_image as_read;
} target;

// `t` starts zeroed. Destroy it whether or not this succeeds.
gn_result target_create(backend *b, const render_setup *setup, VkFormat format, target *t);
void target_destroy(const backend *b, const target *t);

// Records the change to an attachment, and describes that. With `clears`, it starts as zeros.
VkRenderingAttachmentInfo target_to_drawing(const backend *b, const target *t, bool clears);
void target_to_reading(const backend *b, const target *t);

#endif
