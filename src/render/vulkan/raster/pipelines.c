#include "render/vulkan/raster/pipelines.h"

static const uint32_t vertex_code[] = {
#include "raster.vert.inc"
};
static const uint32_t opaque_code[] = {
#include "raster.frag.inc"
};
static const uint32_t cutout_code[] = {
#include "raster_cutout.inc"
};
static const uint32_t depth_cutout_code[] = {
#include "depth_cutout.inc"
};

#define PIPELINE_INFO(name) .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO

static gn_result link_stages(const render_queue *queue, const VkPipelineShaderStageCreateInfo stages[2],
                             raster_kind kind, VkPipeline *pipeline) {
    const VkFormat format = RENDER_VISIBILITY_FORMAT;
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                      VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                      VK_DYNAMIC_STATE_DEPTH_BIAS};
    VkPipelineColorBlendAttachmentState written = {.colorWriteMask =
                                                       VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                       VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};

    VkPipelineRenderingCreateInfo targets = {
        PIPELINE_INFO(RENDERING), .colorAttachmentCount = !kind.is_depth_only,
        .pColorAttachmentFormats = &format, .depthAttachmentFormat = RENDER_DEPTH_FORMAT};
    VkPipelineVertexInputStateCreateInfo input = {PIPELINE_INFO(VERTEX_INPUT_STATE)};
    VkPipelineInputAssemblyStateCreateInfo assembly = {PIPELINE_INFO(INPUT_ASSEMBLY_STATE),
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {PIPELINE_INFO(VIEWPORT_STATE), .viewportCount = 1,
                                                  .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {PIPELINE_INFO(RASTERIZATION_STATE),
                                                     .depthBiasEnable = kind.is_depth_only || kind.is_cutout,
                                                     .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        PIPELINE_INFO(MULTISAMPLE_STATE), .rasterizationSamples = (VkSampleCountFlagBits)kind.samples};
    VkPipelineDepthStencilStateCreateInfo depth = {PIPELINE_INFO(DEPTH_STENCIL_STATE),
                                                   .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE,
                                                   .depthCompareOp = VK_COMPARE_OP_GREATER};
    VkPipelineColorBlendStateCreateInfo blend = {
        PIPELINE_INFO(COLOR_BLEND_STATE), .attachmentCount = !kind.is_depth_only, .pAttachments = &written};
    VkPipelineDynamicStateCreateInfo states = {
        PIPELINE_INFO(DYNAMIC_STATE), .dynamicStateCount = COUNT_OF(dynamic), .pDynamicStates = dynamic};

    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &targets,
                                         .stageCount = stages[1].module ? 2 : 1,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &multisample,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &states,
                                         .layout = queue->g.pipeline_layout};
    return VULKAN_CALL(queue, CreateGraphicsPipelines, queue->g.device, VK_NULL_HANDLE, 1, &info, NULL,
                       pipeline);
}

static gn_result create_pipeline(const render_queue *queue, raster_kind kind, VkPipeline *pipeline) {
    const gpu *g = &queue->g;
    VkSpecializationMapEntry entry = {0, 0, sizeof kind.samples};
    VkSpecializationInfo constants = {1, &entry, sizeof kind.samples, &kind.samples};
    VkPipelineShaderStageCreateInfo stages[2] = {
        {PIPELINE_INFO(SHADER_STAGE), .stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = "main"},
        {PIPELINE_INFO(SHADER_STAGE), .stage = VK_SHADER_STAGE_FRAGMENT_BIT, .pName = "main",
         .pSpecializationInfo = &constants}};
    gn_result result = gn_gpu_create_module(g, GPU_SHADER(vertex_code), &stages[0].module);
    gpu_shader cutout = kind.is_depth_only ? GPU_SHADER(depth_cutout_code) : GPU_SHADER(cutout_code);
    if (result == GN_SUCCESS && (kind.is_cutout || !kind.is_depth_only))
        result =
            gn_gpu_create_module(g, kind.is_cutout ? cutout : GPU_SHADER(opaque_code), &stages[1].module);
    if (result == GN_SUCCESS)
        result = link_stages(queue, stages, kind, pipeline);
    g->vk.DestroyShaderModule(g->device, stages[0].module, NULL);
    g->vk.DestroyShaderModule(g->device, stages[1].module, NULL);
    return result;
}

gn_result raster_bind_pipeline(workspace *w, raster_kind kind) {
    VkPipeline *pipeline =
        &w->queue->raster_pipelines[4 * kind.is_depth_only + 2 * (kind.samples > 1) + kind.is_cutout];
    if (!*pipeline)
        TRY(create_pipeline(w->queue, kind, pipeline));
    w->g->vk.CmdBindPipeline(w->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, *pipeline);
    return GN_SUCCESS;
}
