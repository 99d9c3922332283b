#include "render/vulkan/raster/draw_list.h"

#include "render/common/motion.h"
#include "render/vulkan/raster/pipelines.h"

static const uint32_t cull_code[] = {
#include "cull.comp.inc"
};

static const uint32_t facings[DRAW_FACINGS] = {0, MESH_MIRRORED, MESH_DOUBLE_SIDED};

// This bias covers the rounding of depth, and the snapping of vertices to 1/256 of a pixel.
#define DECAL_BIAS 16
#define DECAL_SLOPE_BIAS (1.0f / 64)

static gn_opacity opacity_of_batch(uint32_t batch) {
    return (gn_opacity)(batch / DRAW_FACINGS);
}

// A dynamic instance may turn into its mirror image, so it is in both batches, and culling picks one.
static bool is_in_batch(const instances *placed, bool only_casters, uint32_t index, uint32_t batch) {
    const scene_instance *instance = &placed->s->instances[index];
    if (instance->is_removed || (only_casters && !instance->casts_shadow))
        return false;
    uint32_t flags = placed->records[placed->handles[index].index].flags;
    uint32_t facing = facings[batch % DRAW_FACINGS];
    if (!placed->casters[index].has_solid || placed->casters[index].opacity != opacity_of_batch(batch))
        return false;
    if ((flags | facing) & MESH_DOUBLE_SIDED)
        return flags & facing & MESH_DOUBLE_SIDED;
    return (flags & MESH_MIRRORED) == facing || instance_is_dynamic(placed->s, instance);
}

gn_result draw_list_fill(workspace *w, const instances *placed, bool only_casters, draw_list *list) {
    const scene *s = placed->s;
    list->indices = placed->meshes.indices;
    list->instance_count = 0;
    for (uint32_t i = 0; i < s->instance_count; i++)
        list->instance_count += placed->casters[i].has_solid && !s->instances[i].is_removed;
    uint32_t count = 0;
    for (uint32_t batch = 0; batch < DRAW_BATCHES; batch++) {
        for (uint32_t i = 0; i < s->instance_count; i++)
            count += is_in_batch(placed, only_casters, i, batch);
        list->batch_starts[batch + 1] = count;
    }
    // lavapipe 22.3 ignores an index buffer's offset in indirect draws.
    uint32_t first_index = (uint32_t)(list->indices->offset / sizeof(u32));
    draw_record *draw;
    VkDeviceSize room = list->range ? list->range->size : 0;
    if (!list->range || room < count * sizeof *draw)
        TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, max_u64(count * sizeof *draw, 2 * room),
                            &list->range));
    TRY(gn_gpu_begin_upload(w->g, w->commands, list->range, 0, count * sizeof *draw, &draw));
    for (uint32_t batch = 0; batch < DRAW_BATCHES; batch++)
        for (uint32_t i = 0; i < s->instance_count; i++)
            if (is_in_batch(placed, only_casters, i, batch))
                *draw++ = (draw_record){.index_count = 3 * s->meshes[s->instances[i].mesh].triangle_count,
                                        .first_index = first_index +
                                                       placed->meshes.each[s->instances[i].mesh].first_index,
                                        .instance = placed->handles[i].index,
                                        .facing = facings[batch % DRAW_FACINGS],
                                        .was_visible = true};
    list->push.instances = placed->range->address;
    list->push.draws = list->range->address;
    list->draw_count = count;
    return GN_SUCCESS;
}

gn_result draw_list_run(workspace *w, const draw_list *list, gpu_shader shader, uint32_t invocations) {
    gpu_kernel kernel = {.shader = shader};
    TRY(gn_gpu_dispatch_flat(w->g, w->commands, &kernel, &list->push, sizeof list->push,
                             divide_up(invocations, CULL_GROUP)));
    gn_gpu_barrier(w->g, w->commands);
    return GN_SUCCESS;
}

static gn_result draw_batch(workspace *w, const draw_list *list, const draw_targets *to, uint32_t batch) {
    uint32_t first = list->batch_starts[batch], end = list->batch_starts[batch + 1];
    uint32_t facing = facings[batch % DRAW_FACINGS];
    if (first == end)
        return GN_SUCCESS;
    TRY(raster_bind_pipeline(w, (raster_kind){to->depth->samples, batch >= DRAW_FACINGS, !to->visibility}));
    bool has_backs = facing == MESH_DOUBLE_SIDED || !to->visibility;
    w->queue->vk->CmdSetCullMode(w->commands, has_backs ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    w->queue->vk->CmdSetFrontFace(w->commands, facing == MESH_MIRRORED ? VK_FRONT_FACE_CLOCKWISE
                                                                       : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    // A translucent mesh that lies in a wall is in front of it.
    bool is_decal = to->visibility && opacity_of_batch(batch) == GN_OPACITY_TRANSLUCENT;
    w->queue->vk->CmdSetDepthBias(w->commands, is_decal ? DECAL_BIAS : 0, 0,
                                  is_decal ? DECAL_SLOPE_BIAS : -to->slope_bias);
    for (uint32_t count; first < end; first += count) {
        count = min_u32(end - first, w->g->properties.limits.maxDrawIndirectCount);
        w->queue->vk->CmdDrawIndexedIndirect(w->commands, list->range->buffer,
                                             list->range->offset + first * sizeof(draw_record), count,
                                             sizeof(draw_record));
    }
    return GN_SUCCESS;
}

static VkRect2D drawn_area(const draw_targets *to, uvec2 size) {
    VkOffset2D first = {to->corner.x > 0 ? to->corner.x : 0, to->corner.y > 0 ? to->corner.y : 0};
    return (VkRect2D){first,
                      {min_u32(size.x + (u32)to->corner.x, to->depth->size.x) - (u32)first.x,
                       min_u32(size.y + (u32)to->corner.y, to->depth->size.y) - (u32)first.y}};
}

static void begin_rendering(const workspace *w, const draw_targets *to, uvec2 size) {
    VkRenderingAttachmentInfo depth = attachment_to_drawing(w, to->depth, !to->is_first, to->clears),
                              visibility;
    if (to->visibility)
        visibility = attachment_to_drawing(w, to->visibility, !to->is_first, to->clears);
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = drawn_area(to, size),
                            .layerCount = 1,
                            .colorAttachmentCount = to->visibility != NULL,
                            .pColorAttachments = &visibility,
                            .pDepthAttachment = &depth};
    VkViewport viewport = {(float)to->corner.x, (float)to->corner.y, (float)size.x, (float)size.y, 0, 1};
    w->queue->vk->CmdBeginRendering(w->commands, &info);
    w->queue->vk->CmdSetViewport(w->commands, 0, 1, &viewport);
    w->queue->vk->CmdSetScissor(w->commands, 0, 1, &info.renderArea);
}

// The draws read the push constants that the culling dispatch has set.
gn_result draw_list_record(workspace *w, draw_list *list, uint32_t phase, const draw_targets *to) {
    list->push.work = PACK_WORK(list->draw_count, phase);
    list->push.corner = pack_pixel((uvec2){(u32)to->corner.x, (u32)to->corner.y});
    TRY(draw_list_run(w, list, GPU_SHADER(cull_code), list->draw_count));
    begin_rendering(w, to, unpack_pixel(list->push.camera.size));
    w->queue->vk->CmdBindIndexBuffer(w->commands, list->indices->buffer, 0, VK_INDEX_TYPE_UINT32);
    gn_result result = GN_SUCCESS;
    for (uint32_t batch = 0; result == GN_SUCCESS && batch < DRAW_BATCHES; batch++)
        result = draw_batch(w, list, to, batch);
    w->queue->vk->CmdEndRendering(w->commands);
    if (to->visibility)
        attachment_to_reading(w, to->visibility);
    attachment_to_reading(w, to->depth);
    return result;
}
