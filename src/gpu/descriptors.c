// The one pipeline layout, and the sets that hold a frame's images.
#include "gpu/pipeline.h"

#define SETS_A_POOL 16

typedef struct gpu_descriptor_pool {
    VkDescriptorPool handle;
    uint64_t frame; // Its sets belong to this frame.
    uint32_t used;
    struct gpu_descriptor_pool *next;
} gpu_descriptor_pool;

static VkDescriptorType binding_type(uint32_t binding) {
    return binding < GPU_SAMPLED_IMAGES ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

gn_result gn_gpu_create_layouts(gpu *g) {
    VkDescriptorSetLayoutBinding bindings[GPU_SAMPLED_IMAGES + 1];
    for (uint32_t i = 0; i < COUNT_OF(bindings); i++)
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, binding_type(i), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = COUNT_OF(bindings),
                                           .pBindings = bindings};
    VkDescriptorSetLayout set_layout;
    TRY(GPU_CALL(g, CreateDescriptorSetLayout, &set, g->host.host_allocator, &set_layout));
    g->set_layout = set_layout;

    VkPushConstantRange push = {VK_SHADER_STAGE_ALL, 0, 128};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &set_layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &push};
    VkPipelineLayout layout;
    TRY(GPU_CALL(g, CreatePipelineLayout, &info, g->host.host_allocator, &layout));
    g->pipeline_layout = layout;
    TRY(GPU_NAME(g, DESCRIPTOR_SET_LAYOUT, set_layout, "images"));
    return GPU_NAME(g, PIPELINE_LAYOUT, layout, "kernels");
}

static gn_result add_pool(gpu *g) {
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, GPU_SAMPLED_IMAGES * SETS_A_POOL},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SETS_A_POOL}};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_A_POOL,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    gpu_descriptor_pool *pool;
    TRY(gn_host_new(g, &pool, 1, sizeof *pool));
    gn_result result = GPU_CALL(g, CreateDescriptorPool, &info, g->host.host_allocator, &pool->handle);
    if (result != GN_SUCCESS) {
        gn_host_free(g, pool);
        return result;
    }
    pool->frame = g->frame;
    pool->next = g->descriptor_pools;
    g->descriptor_pools = pool;
    return GPU_NAME(g, DESCRIPTOR_POOL, pool->handle, "images");
}

static gn_result allocate_set(gpu *g, VkDescriptorSet *set) {
    gpu_descriptor_pool *pool = g->descriptor_pools;
    while (pool && pool->frame > g->finished_frame && (pool->frame != g->frame || pool->used == SETS_A_POOL))
        pool = pool->next;
    if (!pool) {
        TRY(add_pool(g));
        pool = g->descriptor_pools;
    } else if (pool->frame != g->frame) {
        TRY(GPU_CALL(g, ResetDescriptorPool, pool->handle, 0));
        pool->frame = g->frame;
        pool->used = 0;
    }
    pool->used++;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool->handle,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &g->set_layout};
    return GPU_CALL(g, AllocateDescriptorSets, &info, set);
}

gn_result gn_gpu_bind_images(gpu *g, VkCommandBuffer commands, const gn_image *sampled, VkImageView storage) {
    VkDescriptorSet set;
    TRY(allocate_set(g, &set));
    for (uint32_t i = 0; i <= GPU_SAMPLED_IMAGES; i++) {
        VkDescriptorImageInfo image = {.imageView = storage, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        if (i < GPU_SAMPLED_IMAGES)
            image = (VkDescriptorImageInfo){.imageView = sampled[i].view, .imageLayout = sampled[i].layout};
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set,
                                      .dstBinding = i,
                                      .descriptorCount = 1,
                                      .descriptorType = binding_type(i),
                                      .pImageInfo = &image};
        if (image.imageView)
            g->vk.UpdateDescriptorSets(g->device, 1, &write, 0, NULL);
    }
    g->vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->pipeline_layout, 0, 1, &set, 0,
                                NULL);
    return GN_SUCCESS;
}

void gn_gpu_destroy_descriptors(gpu *g) {
    while (g->descriptor_pools) {
        gpu_descriptor_pool *pool = g->descriptor_pools;
        g->descriptor_pools = pool->next;
        g->vk.DestroyDescriptorPool(g->device, pool->handle, g->host.host_allocator);
        gn_host_free(g, pool);
    }
    if (g->pipeline_layout)
        g->vk.DestroyPipelineLayout(g->device, g->pipeline_layout, g->host.host_allocator);
    if (g->set_layout)
        g->vk.DestroyDescriptorSetLayout(g->device, g->set_layout, g->host.host_allocator);
}
