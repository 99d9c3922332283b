#include "render/vulkan/raster/attachment.h"

static bool is_depth(const target *t) {
    return t->aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
}

static gn_result bind_memory(backend *b, target *t) {
    const gpu *g = b->g;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, t->image, &needs);
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = gn_gpu_memory_type(g, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)};
    TRY(VULKAN_CALL(g, vkAllocateMemory, g->device, &info, NULL, &t->memory));
    b->memory_bytes[RENDER_MEMORY_TARGETS] += t->bytes = needs.size;
    return VULKAN_CALL(g, vkBindImageMemory, g->device, t->image, t->memory, 0);
}

gn_result target_fit(backend *b, uvec2 size, uint32_t samples, VkFormat format, target *t) {
    const gpu *g = b->g;
    if (t->as_read.view && t->size.x >= size.x && t->size.y >= size.y)
        return GN_SUCCESS;
    target_destroy(b, t);
    t->size = size;
    t->samples = samples;
    t->aspect = format == RENDER_DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    t->as_read = (gn_image){.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, .format = format};
    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size.x, size.y, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = (VkSampleCountFlagBits)samples,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                        (is_depth(t) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                     : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    TRY(VULKAN_CALL(g, vkCreateImage, g->device, &image, NULL, &t->image));
    TRY(bind_memory(b, t));
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = t->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {t->aspect, 0, 1, 0, 1}};
    return VULKAN_CALL(g, vkCreateImageView, g->device, &view, NULL, &t->as_read.view);
}

void target_destroy(backend *b, target *t) {
    vkDestroyImageView(b->g->device, t->as_read.view, NULL);
    vkDestroyImage(b->g->device, t->image, NULL);
    vkFreeMemory(b->g->device, t->memory, NULL);
    b->memory_bytes[RENDER_MEMORY_TARGETS] -= t->bytes;
    *t = (target){0};
}

static VkImageLayout drawing_layout(const target *t) {
    return is_depth(t) ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                       : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
}

static void change_layout(const backend *b, const target *t, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = t->image,
                                    .subresourceRange = {t->aspect, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(b->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         0, 0, NULL, 0, NULL, 1, &barrier);
}

VkRenderingAttachmentInfo target_to_drawing(const backend *b, const target *t, bool keeps, bool clears) {
    change_layout(b, t, keeps ? t->as_read.layout : VK_IMAGE_LAYOUT_UNDEFINED, drawing_layout(t));
    return (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = t->as_read.view,
                                       .imageLayout = drawing_layout(t),
                                       .loadOp =
                                           clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

void target_to_reading(const backend *b, const target *t) {
    change_layout(b, t, drawing_layout(t), t->as_read.layout);
}
