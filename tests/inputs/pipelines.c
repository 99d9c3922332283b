#include "pipelines.h"

#define STATE(name, type, ...)                                                      \
    &(VkPipeline##type##StateCreateInfo) {                                          \
        .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO, __VA_ARGS__ \
    }

static const uint32_t vertex_code[] = {
#include "draw.vert.inc"
};
static const uint32_t fragment_code[] = {
#include "draw.frag.inc"
};

typedef struct pipeline_key {
    VkFormat formats[TARGET_COUNT];
    VkSampleCountFlagBits samples;
} pipeline_key;

static struct {
    pipeline_key key;
    VkPipeline pipeline;
} kept[16];
static uint32_t kept_count;

static VkPipelineShaderStageCreateInfo load_stage(VkShaderStageFlagBits stage, gpu_shader shader) {
    VkShaderModule module;
    assert_ok(gn_gpu_create_module(&test_host.own, shader, &module));
    return (VkPipelineShaderStageCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, stage, module, "main", NULL};
}

static VkPipeline create(const pipeline_key *key) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(VK_SHADER_STAGE_VERTEX_BIT, GPU_SHADER(vertex_code)),
        load_stage(VK_SHADER_STAGE_FRAGMENT_BIT, GPU_SHADER(fragment_code))};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                      VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                      VK_DYNAMIC_STATE_DEPTH_COMPARE_OP};
    VkPipelineColorBlendAttachmentState written[TARGET_DEPTH] = {{0}};
    for (int i = 0; i < TARGET_DEPTH; i++)
        written[i].colorWriteMask = 0xf;
    VkPipelineRenderingCreateInfo targets = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = TARGET_DEPTH,
                                             .pColorAttachmentFormats = key->formats,
                                             .depthAttachmentFormat = key->formats[TARGET_DEPTH]};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &targets,
        .layout = test_host.own.pipeline_layout,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = STATE(VERTEX_INPUT, VertexInput, .flags = 0),
        .pInputAssemblyState =
            STATE(INPUT_ASSEMBLY, InputAssembly, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(VIEWPORT, Viewport, .viewportCount = 1, .scissorCount = 1),
        .pRasterizationState = STATE(RASTERIZATION, Rasterization, .lineWidth = 1),
        .pMultisampleState = STATE(MULTISAMPLE, Multisample, .rasterizationSamples = key->samples),
        .pDepthStencilState =
            STATE(DEPTH_STENCIL, DepthStencil, .depthTestEnable = true, .depthWriteEnable = true),
        .pColorBlendState =
            STATE(COLOR_BLEND, ColorBlend, .attachmentCount = TARGET_DEPTH, .pAttachments = written),
        .pDynamicState =
            STATE(DYNAMIC, Dynamic, .dynamicStateCount = COUNT_OF(dynamic), .pDynamicStates = dynamic)};
    VkPipeline pipeline;
    assert_vulkan(vkCreateGraphicsPipelines(test_host.own.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (uint32_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(test_host.own.device, stages[i].module, NULL);
    return pipeline;
}

VkPipeline pipeline_for(const gbuffer *g, uint32_t samples) {
    pipeline_key key = {.samples = (VkSampleCountFlagBits)samples};
    for (int i = 0; i < TARGET_COUNT; i++)
        key.formats[i] = g->as_read[i].format;
    for (uint32_t i = 0; i < kept_count; i++)
        if (memcmp(&kept[i].key, &key, sizeof key) == 0)
            return kept[i].pipeline;
    assert_true(kept_count < COUNT_OF(kept));
    kept[kept_count].key = key;
    kept[kept_count].pipeline = create(&key);
    return kept[kept_count++].pipeline;
}

int close_raster_host(void **state) {
    while (kept_count > 0)
        vkDestroyPipeline(test_host.own.device, kept[--kept_count].pipeline, NULL);
    return close_test_host(state);
}
