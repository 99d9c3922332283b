#include "targets.h"

const VkFormat target_formats[TARGET_COUNT] = {[ALBEDO] = VK_FORMAT_R8G8B8A8_UNORM,
                                               [NORMAL] = VK_FORMAT_R16G16B16A16_SFLOAT,
                                               [SURFACE_NORMALS] = VK_FORMAT_R8G8B8A8_UNORM,
                                               [DEPTH] = VK_FORMAT_D32_SFLOAT,
                                               [PICTURE] = VK_FORMAT_R8G8B8A8_SRGB};

// The images that the lighting shader samples, in the order of their bindings.
static const uint32_t sampled[] = {ALBEDO, NORMAL, DEPTH};

VkDescriptorSetLayout targets_create_layout(const engine *e) {
    VkDescriptorSetLayoutBinding bindings[COUNT_OF(sampled)];
    for (uint32_t i = 0; i < COUNT_OF(sampled); i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1,
                                                     VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0,
                                            COUNT_OF(bindings), bindings};
    VkDescriptorSetLayout layout;
    VULKAN(vkCreateDescriptorSetLayout(e->device, &info, NULL, &layout));
    return layout;
}

static void create_set(const engine *e, targets *t, VkDescriptorSetLayout layout) {
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, COUNT_OF(sampled)};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 1, &size};
    VULKAN(vkCreateDescriptorPool(e->device, &pool, NULL, &t->pool));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, t->pool, 1,
                                       &layout};
    VULKAN(vkAllocateDescriptorSets(e->device, &set, &t->set));
    for (uint32_t i = 0; i < COUNT_OF(sampled); i++) {
        VkDescriptorImageInfo info = {VK_NULL_HANDLE, t->images[sampled[i]].view,
                                      VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = t->set,
                                      .dstBinding = i,
                                      .descriptorCount = 1,
                                      .descriptorType = size.type,
                                      .pImageInfo = &info};
        vkUpdateDescriptorSets(e->device, 1, &write, 0, NULL);
    }
}

void targets_resize(const engine *e, targets *t, VkDescriptorSetLayout layout, VkExtent2D size) {
    if (t->images->size.width == size.width && t->images->size.height == size.height)
        return;
    targets_destroy(e, t);
    for (uint32_t i = 0; i < TARGET_COUNT; i++) {
        VkImageUsageFlags written =
            i == DEPTH ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        VkImageUsageFlags read = i == PICTURE ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
        t->images[i] = image_create(e, target_formats[i], size, written | read);
    }
    create_set(e, t, layout);
}

void targets_destroy(const engine *e, const targets *t) {
    vkDestroyDescriptorPool(e->device, t->pool, NULL);
    for (uint32_t i = 0; i < TARGET_COUNT; i++)
        image_destroy(e, &t->images[i]);
}

void targets_finish_gbuffer(targets *t, VkCommandBuffer commands) {
    for (uint32_t i = 0; i < PICTURE; i++)
        image_barrier(commands, &t->images[i], VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
                      VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT);
}
