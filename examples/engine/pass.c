#include "pass.h"

#include <string.h>

static const uint32_t scene_code[] = {
#include "scene.vert.inc"
};
static const uint32_t cover_code[] = {
#include "cover.vert.inc"
};

typedef struct object_push {
    float clip_from_relative[16];
    float scale[4], from_camera[4], color[4];
} object_push;

static void create_pipeline(const engine *e, pass *p, const VkPipelineShaderStageCreateInfo stages[2]) {
    const pass_desc *d = &p->desc;
    uint32_t draws_scene = d->scene != NULL, has_depth = draws_scene || d->vertex.words;
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(vertex, normal)}};
    VkPipelineColorBlendAttachmentState opaque[MAX_TARGETS];
    for (uint32_t i = 0; i < MAX_TARGETS; i++)
        opaque[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
                                      VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
    VkPipelineRenderingCreateInfo targets = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = d->target_count,
                                             .pColorAttachmentFormats = d->formats,
                                             .depthAttachmentFormat =
                                                 has_depth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED};
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = draws_scene,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(vertex)},
        .vertexAttributeDescriptionCount = draws_scene * COUNT_OF(attributes),
        .pVertexAttributeDescriptions = attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {.sType =
                                                      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = draws_scene ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = has_depth,
        .depthWriteEnable = has_depth,
        .depthCompareOp = VK_COMPARE_OP_GREATER};
    VkPipelineColorBlendStateCreateInfo blend = {.sType =
                                                     VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = d->target_count,
                                                 .pAttachments = opaque};
    VkPipelineDynamicStateCreateInfo states = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                               .dynamicStateCount = COUNT_OF(dynamic),
                                               .pDynamicStates = dynamic};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &targets,
                                         .stageCount = stages[1].module ? 2 : 1,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &states,
                                         .layout = p->layout};
    VULKAN(vkCreateGraphicsPipelines(e->device, VK_NULL_HANDLE, 1, &info, NULL, &p->pipeline));
}

pass pass_create(const engine *e, pass_desc desc) {
    pass p = {.desc = desc};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = desc.set_layout ? 1 : 0,
                                         .pSetLayouts = &desc.set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges =
                                             &(VkPushConstantRange){BOTH_STAGES, 0, PUSH_BYTES}};
    VULKAN(vkCreatePipelineLayout(e->device, &layout, NULL, &p.layout));
    shader built_in = desc.scene ? SHADER(scene_code) : SHADER(cover_code);
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_create(e, VK_SHADER_STAGE_VERTEX_BIT, desc.vertex.words ? desc.vertex : built_in),
        stage_create(e, VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment)};
    create_pipeline(e, &p, stages);
    for (uint32_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(e->device, stages[i].module, NULL);
    for (uint32_t i = 0; desc.scene && i < SHAPE_COUNT; i++) {
        const mesh *m = &desc.scene->meshes[i];
        p.vertices[i] = buffer_create(e, m->vertices, sizeof m->vertices);
        p.indices[i] = buffer_create(e, m->indices, sizeof m->indices);
    }
    return p;
}

void pass_destroy(const engine *e, const pass *p) {
    for (uint32_t i = 0; i < SHAPE_COUNT; i++) {
        buffer_destroy(e, &p->vertices[i]);
        buffer_destroy(e, &p->indices[i]);
    }
    vkDestroyPipeline(e->device, p->pipeline, NULL);
    vkDestroyPipelineLayout(e->device, p->layout, NULL);
}

static VkRenderingAttachmentInfo attach(VkCommandBuffer commands, image *i) {
    image_barrier(commands, i, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT);
    return (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = i->view,
                                       .imageLayout = i->layout,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
}

void pass_begin(const pass *p, VkCommandBuffer commands, image *targets, image *depth) {
    VkExtent2D size = depth ? depth->size : targets->size;
    VkRenderingAttachmentInfo colors[MAX_TARGETS], depths;
    for (uint32_t i = 0; i < p->desc.target_count; i++)
        colors[i] = attach(commands, &targets[i]);
    if (depth)
        depths = attach(commands, depth);
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = {.extent = size},
                            .layerCount = 1,
                            .colorAttachmentCount = p->desc.target_count,
                            .pColorAttachments = colors,
                            .pDepthAttachment = depth ? &depths : NULL};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, p->pipeline);
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &info.renderArea);
}

void pass_draw_scene(const pass *p, VkCommandBuffer commands, const camera *c, image *targets, image *depth) {
    pass_begin(p, commands, targets, depth);
    object_push push = {0};
    memcpy(push.clip_from_relative, c->clip_from_relative, sizeof push.clip_from_relative);
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        const object *o = &p->desc.scene->objects[i];
        for (int axis = 0; axis < 3; axis++) {
            push.scale[axis] = (float)o->world_from_object[axis][axis];
            push.from_camera[axis] = (float)(o->world_from_object[axis][3] - c->position[axis]);
            push.color[axis] = o->color[axis];
        }
        vkCmdPushConstants(commands, p->layout, BOTH_STAGES, 0, sizeof push, &push);
        vkCmdBindVertexBuffers(commands, 0, 1, &p->vertices[o->shape].handle, &(VkDeviceSize){0});
        vkCmdBindIndexBuffer(commands, p->indices[o->shape].handle, 0, VK_INDEX_TYPE_UINT32);
        vkCmdDrawIndexed(commands, 3 * p->desc.scene->meshes[o->shape].triangle_count, 1, 0, 0, 0);
    }
    vkCmdEndRendering(commands);
}

void pass_cover(const pass *p, VkCommandBuffer commands, image *target, VkDescriptorSet set, const void *push,
                uint32_t push_size) {
    pass_begin(p, commands, target, NULL);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, p->layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, p->layout, BOTH_STAGES, 0, push_size, push);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
}
