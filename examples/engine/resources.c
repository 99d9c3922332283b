#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static VkDeviceMemory allocate(const engine *e, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(e->physical_device, &offered);
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, 0};
    // Vulkan guarantees a device-local memory type for any image, and a host-coherent one for any buffer.
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (offered.memoryTypes[info.memoryTypeIndex].propertyFlags & wanted) != wanted)
        info.memoryTypeIndex++;
    VkDeviceMemory memory;
    VULKAN(vkAllocateMemory(e->device, &info, NULL, &memory));
    return memory;
}

buffer buffer_create(const engine *e, const void *data, VkDeviceSize size) {
    buffer b;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VULKAN(vkCreateBuffer(e->device, &info, NULL, &b.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(e->device, b.handle, &needs);
    b.memory = allocate(e, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VULKAN(vkBindBufferMemory(e->device, b.handle, b.memory, 0));
    VULKAN(vkMapMemory(e->device, b.memory, 0, size, 0, &b.mapped));
    VkBufferDeviceAddressInfo address = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, b.handle};
    b.address = vkGetBufferDeviceAddress(e->device, &address);
    if (data)
        memcpy(b.mapped, data, size);
    return b;
}

void buffer_destroy(const engine *e, const buffer *b) {
    vkDestroyBuffer(e->device, b->handle, NULL);
    vkFreeMemory(e->device, b->memory, NULL);
}

static VkImageSubresourceRange whole(const image *i) {
    bool is_depth = i->format == VK_FORMAT_D32_SFLOAT;
    return (VkImageSubresourceRange){is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1,
                                     0, 1};
}

image image_create(const engine *e, VkFormat format, VkExtent2D size, VkImageUsageFlags usage) {
    image i = {.format = format, .size = size};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size.width, size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = usage};
    VULKAN(vkCreateImage(e->device, &info, NULL, &i.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(e->device, i.handle, &needs);
    i.memory = allocate(e, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VULKAN(vkBindImageMemory(e->device, i.handle, i.memory, 0));
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = i.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = whole(&i)};
    VULKAN(vkCreateImageView(e->device, &view, NULL, &i.view));
    return i;
}

void image_destroy(const engine *e, const image *i) {
    vkDestroyImageView(e->device, i->view, NULL);
    vkDestroyImage(e->device, i->handle, NULL);
    vkFreeMemory(e->device, i->memory, NULL);
}

void image_barrier(VkCommandBuffer commands, image *i, VkImageLayout layout, VkPipelineStageFlags2 stage) {
    VkImageMemoryBarrier2 barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                     .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                     .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                     .dstStageMask = stage,
                                     .dstAccessMask =
                                         VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                     .oldLayout = i->layout,
                                     .newLayout = layout,
                                     .image = i->handle,
                                     .subresourceRange = whole(i)};
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                        .imageMemoryBarrierCount = 1,
                                                        .pImageMemoryBarriers = &barrier});
    i->layout = layout;
}

void memory_barrier(VkCommandBuffer commands, VkPipelineStageFlags2 stage) {
    VkMemoryBarrier2 barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                .dstStageMask = stage,
                                .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                        .memoryBarrierCount = 1,
                                                        .pMemoryBarriers = &barrier});
}

static void read_back(engine *e, image *i, const buffer *into) {
    VkCommandBuffer commands = engine_begin_frame(e);
    image_barrier(commands, i, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_2_TRANSFER_BIT);
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {i->size.width, i->size.height, 1}};
    vkCmdCopyImageToBuffer(commands, i->handle, i->layout, into->handle, 1, &copy);
    memory_barrier(commands, VK_PIPELINE_STAGE_2_HOST_BIT);
    engine_submit(e);
    VULKAN(vkDeviceWaitIdle(e->device));
}

static bool write_ppm(FILE *file, const uint8_t *texels, VkExtent2D size, size_t channels) {
    fprintf(file, "P6\n%u %u\n255\n", size.width, size.height);
    for (size_t i = 0; i < (size_t)size.width * size.height * 3; i++)
        fputc(texels[i / 3 * channels + i % 3 % channels], file);
    bool is_written = !ferror(file);
    return fclose(file) == 0 && is_written;
}

void image_save(engine *e, image *i, const char *path) {
    size_t channels = i->format == VK_FORMAT_R8_UNORM ? 1 : 4;
    buffer texels = buffer_create(e, NULL, channels * i->size.width * i->size.height);
    read_back(e, i, &texels);
    FILE *file = fopen(path, "wb");
    if (!file || !write_ppm(file, texels.mapped, i->size, channels)) {
        perror(path);
        exit(1);
    }
    buffer_destroy(e, &texels);
    printf("wrote %s\n", path);
}
