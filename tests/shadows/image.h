// A host's images, which stay in the GENERAL layout: R8_UNORM or one of 32 bits a texel to be written, or
// D32_SFLOAT to be sampled.
#ifndef GNOMON_TESTS_IMAGE_H
#define GNOMON_TESTS_IMAGE_H

#include "host.h"

typedef struct host_image {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkImageSubresourceRange whole;
    VkExtent3D extent;
    uint32_t texel_bytes;
} host_image;

host_image image_create(host *h, VkCommandBuffer commands, VkFormat format, uint32_t width, uint32_t height);
void image_destroy(host *h, host_image *image);

void image_clear_depth(host *h, VkCommandBuffer commands, const host_image *image, float depth);

// Records a copy of a written image into a new buffer.
gpu_range *image_read(host *h, VkCommandBuffer commands, const host_image *image);

#endif
