#include "gbuffer.h"

#include "pipelines.h"
#include "records.h"
#include "support/posed.h"

static VkImageSubresourceRange range_of(int target) {
    return (VkImageSubresourceRange){
        target == TARGET_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
}

static void create_target(gbuffer *g, int target, VkFormat format, VkExtent2D size, uint32_t samples) {
    const gpu *own = &test_host.own;
    VkImageUsageFlags drawn = target == TARGET_DEPTH ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                     : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .usage = drawn | VK_IMAGE_USAGE_SAMPLED_BIT,
                              .format = format,
                              .samples = (VkSampleCountFlagBits)samples,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .extent = {size.width, size.height, 1},
                              .arrayLayers = 1,
                              .mipLevels = 1};
    assert_vulkan(vkCreateImage(own->device, &info, NULL, &g->images[target]));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(own->device, g->images[target], &needs);
    VkMemoryAllocateInfo memory = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
        gn_gpu_memory_type(own, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)};
    assert_vulkan(vkAllocateMemory(own->device, &memory, NULL, &g->memories[target]));
    assert_vulkan(vkBindImageMemory(own->device, g->images[target], g->memories[target], 0));
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .image = g->images[target],
                                  .subresourceRange = range_of(target),
                                  .format = format};
    g->as_read[target] = (gn_image){.layout = VK_IMAGE_LAYOUT_GENERAL, .format = format};
    assert_vulkan(vkCreateImageView(own->device, &view, NULL, &g->as_read[target].view));
    if (target != TARGET_NORMAL)
        return;
    g->sheets = g->as_read[target];
    view.components.r = VK_COMPONENT_SWIZZLE_A;
    assert_vulkan(vkCreateImageView(own->device, &view, NULL, &g->sheets.view));
}

static void begin_drawing(gbuffer *g, VkCommandBuffer commands, const sight *v, const habits *h) {
    const VkFormat formats[TARGET_COUNT] = {VK_FORMAT_R32G32_UINT,
                                            VK_FORMAT_R8G8B8A8_UNORM,
                                            VK_FORMAT_R16G16B16A16_SFLOAT,
                                            h->half_positions ? VK_FORMAT_R16G16B16A16_SFLOAT
                                                              : VK_FORMAT_R32G32B32A32_SFLOAT,
                                            VK_FORMAT_R32G32B32A32_SFLOAT,
                                            habits_depth_format(h)};
    VkExtent2D size = {v->width + h->viewport[0], v->height + h->viewport[1]};
    VkRenderingAttachmentInfo targets[TARGET_COUNT];
    VkImageMemoryBarrier changes[TARGET_COUNT];
    for (int i = 0; i < TARGET_COUNT; i++) {
        create_target(g, i, formats[i], size, v->samples);
        targets[i] = (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                 .imageView = g->as_read[i].view,
                                                 .imageLayout = g->as_read[i].layout,
                                                 .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
        changes[i] =
            (VkImageMemoryBarrier){.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .image = g->images[i],
                                   .subresourceRange = range_of(i),
                                   .newLayout = g->as_read[i].layout,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    }
    targets[TARGET_DEPTH].clearValue.depthStencil.depth = h->forward_depth ? 1 : 0;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, 0,
                         0, NULL, 0, NULL, TARGET_COUNT, changes);
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .colorAttachmentCount = TARGET_DEPTH,
                            .pColorAttachments = targets,
                            .pDepthAttachment = &targets[TARGET_DEPTH],
                            .renderArea = {.extent = size},
                            .layerCount = 1};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_for(g, v->samples));

    VkViewport viewport = {
        (float)h->viewport[0], (float)h->viewport[1], (float)v->width, (float)v->height, 0, 1};
    if (h->y == Y_NEGATIVE_VIEWPORT) {
        viewport.y += viewport.height;
        viewport.height = -viewport.height;
    }
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1,
                    &(VkRect2D){{(int32_t)h->viewport[0], (int32_t)h->viewport[1]}, {v->width, v->height}});
    vkCmdSetDepthCompareOp(commands, h->forward_depth ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_GREATER);
}

// A copy that lasts for this frame. Null data gives zeros.
static VkDeviceAddress stage(const void *data, size_t size) {
    gpu_staging staging;
    assert_ok(gn_gpu_stage(&test_host.own, size, &staging));
    if (data)
        memcpy(staging.mapped, data, size);
    else
        memset(staging.mapped, 0, size);
    return staging.address;
}

static void store_rows(vec4 rows[3], const affine *a) {
    for (int i = 0; i < 3; i++)
        rows[i] = (vec4){(float)a->m[i][0], (float)a->m[i][1], (float)a->m[i][2], (float)a->m[i][3]};
}

// Fills all that does not depend on the instance.
static draw_record describe_camera(const sight *v, const habits *h, affine *relative_from_world) {
    gn_camera camera = habits_camera(h, v);
    dvec3 origin = {camera.position[0], camera.position[1], camera.position[2]};
    affine world_from_relative = affine_from_trs(origin, (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
    *relative_from_world = affine_inverse(&world_from_relative);
    dvec3 eye =
        v->lens.orthographic ? affine_column(&v->world_from_camera, 2) : dvec3_sub(sight_eye(v), origin);
    draw_record draw = {.to_camera = {(float)eye.x, (float)eye.y, (float)eye.z, v->lens.orthographic ? 0 : 1},
                        .normal_encoding = h->encoding,
                        .coverage_flag = h->feed == FEED_POSITIONS_AND_FLAG ? 1 : 0};
    memcpy(draw.clip_from_relative, camera.clip_from_relative, sizeof draw.clip_from_relative);
    for (int i = 0; i < 4 && h->y == Y_NEGATIVE_VIEWPORT; i++)
        draw.clip_from_relative[i].y *= -1;
    affine frame = habits_input_frame(h, v),
           relative_from_input = affine_multiply(relative_from_world, &frame);
    affine input_from_relative = affine_inverse(&relative_from_input);
    store_rows(draw.input_from_relative, &input_from_relative);
    return draw;
}

static void describe_instance(draw_record *draw, const scene *s, const scene_instance *instance,
                              const affine *relative_from_world) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const float *color = s->materials[instance->material].base_color;
    affine placed = affine_multiply(relative_from_world, &s->nodes[instance->node].world_from_node);
    affine inverse = affine_inverse(&placed), for_normals = {{{0}}};
    for (int i = 0; i < 9; i++)
        for_normals.m[i / 3][i % 3] = inverse.m[i % 3][i / 3];
    store_rows(draw->relative_from_object, &placed);
    store_rows(draw->normal_from_object, &for_normals);
    draw->indices = stage(mesh->indices, 3 * sizeof(uint32_t) * mesh->triangle_count);
    draw->positions = stage(mesh->positions, sizeof(vec3) * mesh->vertex_count);
    draw->normals = stage(mesh->normals, sizeof(vec3) * mesh->vertex_count);
    draw->sheet_flag = s->materials[instance->material].double_sided ? 1 : 0;
    draw->albedo = fmaxf(color[0], fmaxf(color[1], color[2]));
}

gbuffer gbuffer_draw(VkCommandBuffer commands, const scene *s, const mirror *m, const sight *v,
                     const habits *h) {
    gbuffer g;
    begin_drawing(&g, commands, v, h);
    affine relative_from_world;
    draw_record draw = describe_camera(v, h, &relative_from_world);
    bool is_flipped = (h->y == Y_UP) != (affine_determinant(&v->world_from_camera) < 0);
    for (uint32_t i = 0; i < s->instance_count; i++) {
        const scene_instance *instance = &s->instances[i];
        describe_instance(&draw, s, instance, &relative_from_world);
        draw.instance = m->instances[i].index;
        draw_push push = {stage(&draw, sizeof draw)};
        vkCmdPushConstants(commands, test_host.own.pipeline_layout, VK_SHADER_STAGE_ALL, 0, sizeof push,
                           &push);
        vkCmdSetCullMode(commands, s->materials[instance->material].double_sided ? VK_CULL_MODE_NONE
                                                                                 : VK_CULL_MODE_BACK_BIT);
        vkCmdSetFrontFace(commands, is_mirrored(s, instance) == is_flipped ? VK_FRONT_FACE_COUNTER_CLOCKWISE
                                                                           : VK_FRONT_FACE_CLOCKWISE);
        vkCmdDraw(commands, 3 * s->meshes[instance->mesh].triangle_count, 1, 0, 0);
    }
    vkCmdEndRendering(commands);

    // No more than a host owes.
    VkMemoryBarrier drawn = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                             VK_ACCESS_SHADER_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         0, 1, &drawn, 0, NULL, 0, NULL);
    return g;
}

void gbuffer_free(const gbuffer *g) {
    vkDestroyImageView(test_host.own.device, g->sheets.view, NULL);
    for (int i = 0; i < TARGET_COUNT; i++) {
        vkDestroyImageView(test_host.own.device, g->as_read[i].view, NULL);
        vkDestroyImage(test_host.own.device, g->images[i], NULL);
        vkFreeMemory(test_host.own.device, g->memories[i], NULL);
    }
}
