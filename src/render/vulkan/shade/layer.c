#include "render/vulkan/shade/layer.h"

static const uint32_t shade_buffer[] = {
#include "shade_buffer.inc"
};
static const uint32_t shade_image_1[] = {
#include "shade_image_1.inc"
};
static const uint32_t shade_image_4[] = {
#include "shade_image_4.inc"
};
static const uint32_t show_buffer[] = {
#include "show_buffer.inc"
};
static const uint32_t show_image_1[] = {
#include "show_image_1.inc"
};
static const uint32_t show_image_4[] = {
#include "show_image_4.inc"
};
static const uint32_t cascades_buffer[] = {
#include "cascades_buffer.inc"
};
static const uint32_t cascades_image_1[] = {
#include "cascades_image_1.inc"
};
static const uint32_t cascades_image_4[] = {
#include "cascades_image_4.inc"
};

gn_result seen_prepare(backend *b, const seen *layer, seen_shader shader, gn_image more, uint32_t roles,
                       gpu_kernel *kernel) {
    const gpu_shader builds[][3] = {
        [SEEN_SHADE] = {GPU_SHADER(shade_buffer), GPU_SHADER(shade_image_1), GPU_SHADER(shade_image_4)},
        [SEEN_SHOW] = {GPU_SHADER(show_buffer), GPU_SHADER(show_image_1), GPU_SHADER(show_image_4)},
        [SEEN_CASCADES] = {GPU_SHADER(cascades_buffer), GPU_SHADER(cascades_image_1),
                           GPU_SHADER(cascades_image_4)}};
    *kernel = (gpu_kernel){.shader = builds[shader][layer->image.view ? 1 + (layer->samples > 1) : 0],
                           .constants = {roles != 0, roles >> ROLE_NORMAL & 1, layer->samples}};
    if (!layer->image.view && !more.view)
        return GN_SUCCESS;
    return gn_gpu_bind_images(b->g, b->commands, (gn_image[GPU_SAMPLED_IMAGES]){layer->image, more},
                              VK_NULL_HANDLE);
}

gn_result seen_run_pixels(backend *b, const seen *layer, const gpu_kernel *kernel) {
    uvec2 size = layer->push.camera.size;
    TRY(gn_gpu_dispatch(b->g, b->commands, kernel, &layer->push, sizeof layer->push,
                        divide_up(size.x, PIXEL_GROUP), divide_up(size.y, PIXEL_GROUP)));
    gn_gpu_barrier(b->g, b->commands);
    return GN_SUCCESS;
}
