#include "engine.h"

VkPipelineShaderStageCreateInfo stage_create(const engine *e, VkShaderStageFlagBits stage, shader code) {
    VkPipelineShaderStageCreateInfo made = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, code.size,
                                     code.words};
    if (code.words)
        VULKAN(vkCreateShaderModule(e->device, &info, NULL, &made.module));
    return made;
}

kernel kernel_create(const engine *e, shader code) {
    kernel k;
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES}};
    VULKAN(vkCreatePipelineLayout(e->device, &layout, NULL, &k.layout));
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stage_create(e, VK_SHADER_STAGE_COMPUTE_BIT, code),
                                        .layout = k.layout};
    VULKAN(vkCreateComputePipelines(e->device, VK_NULL_HANDLE, 1, &info, NULL, &k.pipeline));
    vkDestroyShaderModule(e->device, info.stage.module, NULL);
    return k;
}

void kernel_destroy(const engine *e, const kernel *k) {
    vkDestroyPipeline(e->device, k->pipeline, NULL);
    vkDestroyPipelineLayout(e->device, k->layout, NULL);
}

void kernel_run(const kernel *k, VkCommandBuffer commands, uint32_t groups_x, uint32_t groups_y,
                const void *push, uint32_t push_size) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, k->pipeline);
    vkCmdPushConstants(commands, k->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, push);
    vkCmdDispatch(commands, groups_x, groups_y, 1);
}
