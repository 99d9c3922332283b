#include "render/vulkan/shade/outputs.h"

static const uint32_t labels_code[] = {
#include "labels.comp.inc"
};
static const uint32_t nearest_code[] = {
#include "nearest.comp.inc"
};
static const uint32_t measures_buffer[] = {
#include "measures_buffer.inc"
};
static const uint32_t measures_image_1[] = {
#include "measures_image_1.inc"
};
static const uint32_t measures_image_4[] = {
#include "measures_image_4.inc"
};

// The scene alone chooses the kernel, so no label's last bit depends on which others are wanted.
gn_result outputs_record_labels(workspace *w, const shading *pass, const visible_layer *layer,
                                VkDeviceAddress centres) {
    visible_layer own = {.push.layer = layer->push.layer, .samples = 1};
    own.push.layer.visibility = centres;
    uint32_t roles = pass->placed->materials.roles & (1u << ROLE_BASE_COLOR | 1u << ROLE_NORMAL);
    gpu_kernel kernel = layer_kernel(&own, (layer_shader){.buffer = GPU_SHADER(labels_code)}, roles);
    uvec2 size = layer->region.size;
    return gn_gpu_dispatch(w->g, w->commands, &kernel, &own.push, sizeof own.push,
                           divide_up(size.x, PIXEL_GROUP), divide_up(size.y, PIXEL_GROUP));
}

gn_result outputs_record_measures(workspace *w, const shading *pass, const visible_layer *layer) {
    shade_push push = layer->push;
    push.layer.picture = pass->record->address + offsetof(shading_records, measures);
    gpu_kernel kernel = layer_kernel(layer, LAYER_SHADER(measures), 0);
    TRY(layer_bind_images(w, layer, (gn_image){0}));
    return layer_dispatch(w, &kernel, &push, sizeof push, layer->region.size, PIXEL_GROUP);
}

gn_result outputs_record_nearest(workspace *w, const visible_layer *glass, VkDeviceAddress nearest) {
    gpu_kernel kernel = {.shader = GPU_SHADER(nearest_code), .constants = {[SPEC_SAMPLES] = glass->samples}};
    nearest_push push = {glass->push.layer, nearest};
    return layer_dispatch(w, &kernel, &push, sizeof push, glass->region.size, SHADE_TILE);
}
