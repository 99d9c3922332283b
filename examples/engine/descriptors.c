#include "engine.h"

#define MAX_BINDINGS 8

descriptors descriptors_create(const engine *e, const image *images, uint32_t image_count,
                               const buffer *last) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, image_count},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    for (uint32_t i = 0; i <= image_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, sizes[i == image_count].type, 1,
                                                     VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    descriptors d;
    VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0,
                                              image_count + 1, bindings};
    VULKAN(vkCreateDescriptorSetLayout(e->device, &layout, NULL, &d.layout));
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 2, sizes};
    VULKAN(vkCreateDescriptorPool(e->device, &pool, NULL, &d.pool));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, d.pool, 1,
                                       &d.layout};
    VULKAN(vkAllocateDescriptorSets(e->device, &set, &d.set));
    for (uint32_t i = 0; i <= image_count; i++) {
        VkDescriptorImageInfo sampled = {VK_NULL_HANDLE, i < image_count ? images[i].view : VK_NULL_HANDLE,
                                         VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = d.set,
                                      .dstBinding = i,
                                      .descriptorCount = 1,
                                      .descriptorType = bindings[i].descriptorType,
                                      .pImageInfo = &sampled,
                                      .pBufferInfo =
                                          &(VkDescriptorBufferInfo){last->handle, 0, VK_WHOLE_SIZE}};
        vkUpdateDescriptorSets(e->device, 1, &write, 0, NULL);
    }
    return d;
}

void descriptors_destroy(const engine *e, const descriptors *d) {
    vkDestroyDescriptorPool(e->device, d->pool, NULL);
    vkDestroyDescriptorSetLayout(e->device, d->layout, NULL);
}
