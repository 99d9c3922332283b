#include "render/raster.h"

#include "render/raster_pipeline.h"

static const uint32_t cull_code[] = {
#include "cull.comp.inc"
};
static const uint32_t pyramid_1_code[] = {
#include "pyramid_1.inc"
};
static const uint32_t pyramid_4_code[] = {
#include "pyramid_4.inc"
};

static const uint32_t facings[RASTER_FACINGS] = {0, PLACED_MIRRORED, PLACED_DOUBLE_SIDED};

// An instance that moves may turn into its mirror image, so it is in both batches, and culling picks one.
static bool is_in_batch(const instances *placed, uint32_t index, uint32_t batch) {
    uint32_t flags = placed->records[placed->handles[index].index].flags,
             facing = facings[batch % RASTER_FACINGS];
    if (placed->casters[index].opacity != (batch < RASTER_FACINGS ? GN_OPACITY_OPAQUE : GN_OPACITY_CUTOUT))
        return false;
    if ((flags | facing) & PLACED_DOUBLE_SIDED)
        return flags & facing & PLACED_DOUBLE_SIDED;
    return (flags & PLACED_MIRRORED) == facing || instance_moves(placed->s, &placed->s->instances[index]);
}

static gn_result list_draws(backend *b, const instances *placed, raster *pass) {
    const scene *s = placed->s;
    uint32_t count = 0;
    for (uint32_t batch = 0; batch < RASTER_BATCHES; batch++) {
        for (uint32_t i = 0; i < s->instance_count; i++)
            count += is_in_batch(placed, i, batch);
        pass->batch_starts[batch + 1] = count;
    }
    for (uint32_t i = 0; i < s->instance_count; i++)
        pass->instance_count += placed->casters[i].opacity != GN_OPACITY_TRANSLUCENT;
    // Mesa 22's CPU driver ignores an index buffer's offset in indirect draws.
    uint32_t first_index = (uint32_t)(pass->indices->offset / sizeof(u32));
    draw_record *draw;
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_GEOMETRY, count * sizeof *draw, &pass->draws));
    TRY(gn_gpu_begin_upload(b->g, b->commands, pass->draws, 0, count * sizeof *draw, &draw));
    for (uint32_t batch = 0; batch < RASTER_BATCHES; batch++)
        for (uint32_t i = 0; i < s->instance_count; i++)
            if (is_in_batch(placed, i, batch))
                *draw++ = (draw_record){.index_count = 3 * s->meshes[s->instances[i].mesh].triangle_count,
                                        .first_index = first_index +
                                                       placed->meshes.each[s->instances[i].mesh].first_index,
                                        .instance = placed->handles[i].index,
                                        .facing = facings[batch % RASTER_FACINGS],
                                        .was_visible = true};
    pass->push.draws = pass->draws->address;
    pass->push.draw_count = count;
    return GN_SUCCESS;
}

static uint32_t cells_in_level(const render_setup *setup, uint32_t level) {
    uint32_t side = 1u << (PYRAMID_SHIFT + level);
    return divide_up(setup->width, side) * divide_up(setup->height, side);
}

static gn_result reserve_pyramid(backend *b, raster *pass) {
    VkDeviceSize cells = 0;
    for (uint32_t in_level = 0; in_level != 1; cells += in_level)
        in_level = cells_in_level(&pass->setup, pass->level_count++);
    gpu_range *pyramid;
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, cells * sizeof(float), &pyramid));
    pass->push.pyramid = pyramid->address;
    return GN_SUCCESS;
}

gn_result raster_create(backend *b, const render_setup *setup, const instances *placed,
                        VkDeviceAddress counts, raster *pass) {
    pass->setup = *setup;
    pass->indices = placed->meshes.indices;
    pass->push = (draw_push){.instances = placed->range->address, .counts = counts};
    TRY(target_create(b, setup, RENDER_VISIBILITY_FORMAT, &pass->visibility));
    TRY(target_create(b, setup, RENDER_DEPTH_FORMAT, &pass->depth));
    TRY(list_draws(b, placed, pass));
    return reserve_pyramid(b, pass);
}

void raster_destroy(const backend *b, const raster *pass) {
    target_destroy(b, &pass->visibility);
    target_destroy(b, &pass->depth);
}

static gn_result run(backend *b, const raster *pass, gpu_shader shader, uint32_t invocations) {
    gpu_kernel kernel = {.shader = shader};
    TRY(gn_gpu_dispatch_flat(b->g, b->commands, &kernel, &pass->push, sizeof pass->push,
                             divide_up(invocations, CULL_GROUP)));
    gn_gpu_barrier(b->g, b->commands);
    return GN_SUCCESS;
}

static gn_result build_pyramid(backend *b, raster *pass) {
    gpu_shader shader = pass->setup.samples == 1 ? GPU_SHADER(pyramid_1_code) : GPU_SHADER(pyramid_4_code);
    TRY(gn_gpu_bind_images(b->g, b->commands, (gn_image[GPU_SAMPLED_IMAGES]){pass->depth.as_read},
                           VK_NULL_HANDLE));
    for (pass->push.level = 0; pass->push.level < pass->level_count; pass->push.level++)
        TRY(run(b, pass, shader, cells_in_level(&pass->setup, pass->push.level)));
    return GN_SUCCESS;
}

static gn_result draw_batch(backend *b, const raster *pass, uint32_t batch) {
    uint32_t first = pass->batch_starts[batch], end = pass->batch_starts[batch + 1];
    uint32_t facing = facings[batch % RASTER_FACINGS];
    if (first == end)
        return GN_SUCCESS;
    TRY(raster_bind_pipeline(b, pass->setup.samples, batch >= RASTER_FACINGS));
    vkCmdSetCullMode(b->commands, facing == PLACED_DOUBLE_SIDED ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    vkCmdSetFrontFace(b->commands,
                      facing == PLACED_MIRRORED ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    for (uint32_t count; first < end; first += count) {
        count = min_u32(end - first, b->g->properties.limits.maxDrawIndirectCount);
        vkCmdDrawIndexedIndirect(b->commands, pass->draws->buffer,
                                 pass->draws->offset + first * sizeof(draw_record), count,
                                 sizeof(draw_record));
    }
    return GN_SUCCESS;
}

static gn_result draw_phase(backend *b, raster *pass, uint32_t phase) {
    pass->push.phase = phase;
    TRY(run(b, pass, GPU_SHADER(cull_code), pass->push.draw_count));

    VkRenderingAttachmentInfo visibility = target_to_drawing(b, &pass->visibility, phase != PHASE_LATE);
    VkRenderingAttachmentInfo depth = target_to_drawing(b, &pass->depth, phase != PHASE_LATE);
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = {.extent = {pass->setup.width, pass->setup.height}},
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &visibility,
                            .pDepthAttachment = &depth};
    VkViewport viewport = {0, 0, (float)pass->setup.width, (float)pass->setup.height, 0, 1};
    vkCmdBeginRendering(b->commands, &info);
    vkCmdSetViewport(b->commands, 0, 1, &viewport);
    vkCmdSetScissor(b->commands, 0, 1, &info.renderArea);
    vkCmdBindIndexBuffer(b->commands, pass->indices->buffer, 0, VK_INDEX_TYPE_UINT32);
    gn_result result = GN_SUCCESS;
    for (uint32_t batch = 0; result == GN_SUCCESS && batch < RASTER_BATCHES; batch++)
        result = draw_batch(b, pass, batch);
    vkCmdEndRendering(b->commands);
    target_to_reading(b, &pass->visibility);
    target_to_reading(b, &pass->depth);
    return result;
}

gn_result raster_record(backend *b, raster *pass, const camera_record *camera) {
    pass->push.camera = *camera;
    if (!pass->setup.culling)
        return draw_phase(b, pass, PHASE_ALL);
    TRY(draw_phase(b, pass, PHASE_EARLY));
    TRY(build_pyramid(b, pass));
    return draw_phase(b, pass, PHASE_LATE);
}
