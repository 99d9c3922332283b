#include "image.h"

static void bind_memory(const gpu *g, host_image *image) {
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, image->image, &needs);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = gn_gpu_memory_type(g, needs.memoryTypeBits, 0)};
    assert_vulkan(vkAllocateMemory(g->device, &info, NULL, &image->memory));
    assert_vulkan(vkBindImageMemory(g->device, image->image, image->memory, 0));
}

host_image image_create(host *h, VkCommandBuffer commands, VkFormat format, uint32_t width, uint32_t height) {
    bool is_depth = format == VK_FORMAT_D32_SFLOAT;
    host_image made = {
        .whole = {is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
        .extent = {width, height, 1},
        .texel_bytes = format == VK_FORMAT_R8_UNORM ? 1 : 4};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = made.extent,
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = is_depth
                                           ? VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT
                                           : VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    assert_vulkan(vkCreateImage(h->own.device, &info, NULL, &made.image));
    bind_memory(&h->own, &made);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = made.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = made.whole};
    assert_vulkan(vkCreateImageView(h->own.device, &view, NULL, &made.view));
    VkImageMemoryBarrier to_general = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = made.image,
                                       .subresourceRange = made.whole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, NULL, 0, NULL, 1, &to_general);
    return made;
}

void image_destroy(host *h, host_image *image) {
    vkDestroyImageView(h->own.device, image->view, NULL);
    vkDestroyImage(h->own.device, image->image, NULL);
    vkFreeMemory(h->own.device, image->memory, NULL);
}

void image_clear_depth(host *h, VkCommandBuffer commands, const host_image *image, float depth) {
    vkCmdClearDepthStencilImage(commands, image->image, VK_IMAGE_LAYOUT_GENERAL,
                                &(VkClearDepthStencilValue){.depth = depth}, 1, &image->whole);
    gn_gpu_barrier(&h->own, commands);
}

gpu_range *image_read(host *h, VkCommandBuffer commands, const host_image *image) {
    gpu_range *bytes =
        host_buffer(h, (VkDeviceSize)image->extent.width * image->extent.height * image->texel_bytes);
    VkBufferImageCopy copy = {.bufferOffset = bytes->offset,
                              .imageSubresource = {.aspectMask = image->whole.aspectMask, .layerCount = 1},
                              .imageExtent = image->extent};
    vkCmdCopyImageToBuffer(commands, image->image, VK_IMAGE_LAYOUT_GENERAL, bytes->buffer, 1, &copy);
    return bytes;
}
