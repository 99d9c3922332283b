#include "render/vulkan/raster/attachment.h"

static bool is_depth(const attachment *a) {
    return a->aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
}

static gn_result bind_memory(workspace *w, attachment *a) {
    const gpu *g = w->g;
    VkMemoryRequirements needs;
    w->queue->vk->GetImageMemoryRequirements(g->device, a->image, &needs);
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = gn_gpu_memory_type(g, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)};
    TRY(GPU_CALL(g, AllocateMemory, &info, NULL, &a->memory));
    w->memory_bytes[GNR_MEMORY_TARGETS] += a->bytes = needs.size;
    return VULKAN_CALL(w->queue, BindImageMemory, g->device, a->image, a->memory, 0);
}

gn_result attachment_fit(workspace *w, uvec2 size, uint32_t samples, VkFormat format, attachment *a) {
    const gpu *g = w->g;
    if (a->as_read.view && a->size.x >= size.x && a->size.y >= size.y)
        return GN_SUCCESS;
    attachment_destroy(w, a);
    a->size = size;
    a->samples = samples;
    a->aspect = format == RENDER_DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    a->as_read = (gn_image){.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, .format = format};
    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size.x, size.y, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = (VkSampleCountFlagBits)samples,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                        (is_depth(a) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                     : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    TRY(VULKAN_CALL(w->queue, CreateImage, g->device, &image, NULL, &a->image));
    TRY(bind_memory(w, a));
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = a->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {a->aspect, 0, 1, 0, 1}};
    return VULKAN_CALL(w->queue, CreateImageView, g->device, &view, NULL, &a->as_read.view);
}

void attachment_destroy(workspace *w, attachment *a) {
    w->queue->vk->DestroyImageView(w->g->device, a->as_read.view, NULL);
    w->queue->vk->DestroyImage(w->g->device, a->image, NULL);
    w->g->vk.FreeMemory(w->g->device, a->memory, NULL);
    w->memory_bytes[GNR_MEMORY_TARGETS] -= a->bytes;
    *a = (attachment){0};
}

static VkImageLayout drawing_layout(const attachment *a) {
    return is_depth(a) ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                       : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
}

static void change_layout(const workspace *w, const attachment *a, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = a->image,
                                    .subresourceRange = {a->aspect, 0, 1, 0, 1}};
    w->g->vk.CmdPipelineBarrier(w->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

VkRenderingAttachmentInfo attachment_to_drawing(const workspace *w, const attachment *a, bool keeps,
                                                bool clears) {
    change_layout(w, a, keeps ? a->as_read.layout : VK_IMAGE_LAYOUT_UNDEFINED, drawing_layout(a));
    return (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = a->as_read.view,
                                       .imageLayout = drawing_layout(a),
                                       .loadOp =
                                           clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

void attachment_to_reading(const workspace *w, const attachment *a) {
    change_layout(w, a, drawing_layout(a), a->as_read.layout);
}
