#include "render/vulkan/shade/layer.h"

gpu_kernel layer_kernel(const visible_layer *layer, layer_shader shader, uint32_t roles) {
    gpu_shader from_image = layer->samples == 1 ? shader.image_1 : shader.image_4;
    return (gpu_kernel){.shader = layer->image.view ? from_image : shader.buffer,
                        .constants = {[SPEC_SAMPLES] = layer->samples,
                                      [SPEC_HAS_TEXTURES] = roles != 0,
                                      [SPEC_HAS_NORMAL_MAPS] = roles >> ROLE_NORMAL & 1,
                                      [SPEC_HAS_SUPPLIED_LIGHT] = layer->push.supplied != 0}};
}

gn_result layer_bind_images(workspace *w, const visible_layer *layer, gn_image second) {
    if (!layer->image.view && !second.view)
        return GN_SUCCESS;
    return gn_gpu_bind_images(w->g, w->commands, (gn_image[GPU_SAMPLED_IMAGES]){layer->image, second},
                              VK_NULL_HANDLE);
}

gn_result layer_dispatch(workspace *w, const gpu_kernel *kernel, const void *push, uint32_t push_size,
                         uvec2 size, uint32_t side) {
    TRY(gn_gpu_dispatch(w->g, w->commands, kernel, push, push_size, divide_up(size.x, side),
                        divide_up(size.y, side)));
    gn_gpu_barrier(w->g, w->commands);
    return GN_SUCCESS;
}
