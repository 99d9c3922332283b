#include "render/vulkan/raster/raster.h"

#define MOST_WHOLE_PIXELS (1u << 24) // A picture with more is cut into windows of the size below.
#define WINDOW_WIDTH 4096
#define WINDOW_HEIGHT 1024

static const uint32_t pyramid_1_code[] = {
#include "pyramid_1.inc"
};
static const uint32_t pyramid_4_code[] = {
#include "pyramid_4.inc"
};

gn_result raster_create(workspace *w, const instances *placed, VkDeviceAddress drawn_count, raster *pass) {
    TRY(draw_list_fill(w, placed, false, &pass->list));
    pass->list.push.drawn_count = drawn_count;
    return GN_SUCCESS;
}

void raster_destroy(workspace *w, raster *pass) {
    attachment_destroy(w, &pass->visibility);
    attachment_destroy(w, &pass->depth);
}

static uint32_t cells_in_level(uvec2 size, uint32_t level) {
    uint32_t side = 1u << (PYRAMID_SHIFT + level);
    return divide_up(size.x, side) * divide_up(size.y, side);
}

gn_result raster_resize(workspace *w, raster *pass, uvec2 size, uint32_t samples) {
    if (count_pixels(size) > MOST_WHOLE_PIXELS)
        size = (uvec2){min_u32(size.x, WINDOW_WIDTH), min_u32(size.y, WINDOW_HEIGHT)};
    pass->window_size = size;
    TRY(attachment_fit(w, size, samples, RENDER_VISIBILITY_FORMAT, &pass->visibility));
    TRY(attachment_fit(w, size, samples, RENDER_DEPTH_FORMAT, &pass->depth));
    VkDeviceSize cells = 0;
    pass->level_count = 0;
    for (uint32_t in_level = 0; in_level != 1; cells += in_level)
        in_level = cells_in_level(size, pass->level_count++);
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, cells * sizeof(float), &pass->pyramid));
    pass->list.push.pyramid = pass->pyramid->address;
    return GN_SUCCESS;
}

static gn_result build_pyramid(workspace *w, raster *pass) {
    draw_push *push = &pass->list.push;
    gpu_shader shader = pass->depth.samples == 1 ? GPU_SHADER(pyramid_1_code) : GPU_SHADER(pyramid_4_code);
    TRY(gn_gpu_bind_images(w->g, w->commands, (gn_image[GPU_SAMPLED_IMAGES]){pass->depth.as_read},
                           VK_NULL_HANDLE));
    for (uint32_t level = 0; level < pass->level_count; level++) {
        push->work = PACK_WORK(0u, level);
        TRY(draw_list_run(w, &pass->list, shader, cells_in_level(unpack_pixel(push->camera.size), level)));
    }
    return GN_SUCCESS;
}

static gn_result draw_phase(workspace *w, raster *pass, uvec2 corner, uint32_t phase) {
    bool is_first = phase != PHASE_LATE;
    return draw_list_record(w, &pass->list, phase,
                            &(draw_targets){&pass->visibility,
                                            &pass->depth,
                                            {-(int32_t)corner.x, -(int32_t)corner.y},
                                            .clears = is_first,
                                            .is_first = is_first});
}

gn_result raster_record(workspace *w, raster *pass, const camera_record *camera, vec2 depth, uvec2 corner,
                        uint32_t phase) {
    pass->list.push.camera = *camera;
    pass->list.push.depth = depth;
    TRY(draw_phase(w, pass, corner, phase));
    if (phase != PHASE_EARLY)
        return GN_SUCCESS;
    TRY(build_pyramid(w, pass));
    return draw_phase(w, pass, corner, PHASE_LATE);
}
