#include "render/vulkan/raster/raster.h"

static const uint32_t pyramid_1_code[] = {
#include "pyramid_1.inc"
};
static const uint32_t pyramid_4_code[] = {
#include "pyramid_4.inc"
};

gn_result raster_create(backend *b, const instances *placed, VkDeviceAddress counts, raster *pass) {
    TRY(draws_create(b, placed, false, &pass->list));
    pass->list.push.counts = counts;
    return GN_SUCCESS;
}

void raster_destroy(backend *b, raster *pass) {
    target_destroy(b, &pass->visibility);
    target_destroy(b, &pass->depth);
}

static uint32_t cells_in_level(uvec2 size, uint32_t level) {
    uint32_t side = 1u << (PYRAMID_SHIFT + level);
    return divide_up(size.x, side) * divide_up(size.y, side);
}

gn_result raster_resize(backend *b, const render_setup *setup, raster *pass) {
    uvec2 size = {setup->width, setup->height};
    TRY(target_fit(b, size, setup->samples, RENDER_VISIBILITY_FORMAT, &pass->visibility));
    TRY(target_fit(b, size, setup->samples, RENDER_DEPTH_FORMAT, &pass->depth));
    VkDeviceSize cells = 0;
    pass->level_count = 0;
    for (uint32_t in_level = 0; in_level != 1; cells += in_level)
        in_level = cells_in_level(size, pass->level_count++);
    TRY(backend_fit(b, GPU_HEAP_DEVICE, cells * sizeof(float), &pass->pyramid));
    pass->list.push.pyramid = pass->pyramid->address;
    return GN_SUCCESS;
}

static gn_result build_pyramid(backend *b, raster *pass) {
    draw_push *push = &pass->list.push;
    gpu_shader shader = pass->depth.samples == 1 ? GPU_SHADER(pyramid_1_code) : GPU_SHADER(pyramid_4_code);
    TRY(gn_gpu_bind_images(b->g, b->commands, (gn_image[GPU_SAMPLED_IMAGES]){pass->depth.as_read},
                           VK_NULL_HANDLE));
    for (push->level = 0; push->level < pass->level_count; push->level++)
        TRY(draws_run(b, &pass->list, shader, cells_in_level(push->camera.size, push->level)));
    return GN_SUCCESS;
}

static gn_result draw_phase(backend *b, raster *pass, uint32_t phase) {
    bool is_first = phase != PHASE_LATE;
    pass->list.push.phase = phase;
    return draws_record(
        b, &pass->list,
        &(draw_targets){&pass->visibility, &pass->depth, .clears = is_first, .is_first = is_first});
}

gn_result raster_record(backend *b, raster *pass, const camera_record *camera, uint32_t phase) {
    pass->list.push.camera = *camera;
    TRY(draw_phase(b, pass, phase));
    if (phase != PHASE_EARLY)
        return GN_SUCCESS;
    TRY(build_pyramid(b, pass));
    return draw_phase(b, pass, PHASE_LATE);
}
