#include "render/vulkan/shade/lavapipe/light_batches.h"

#include "render/vulkan/shade/lavapipe/batch_record.h"

#define BAND_PIXELS 16384 // This bounds the memory that holds the iterators.

static const uint32_t light_batches_buffer[] = {
#include "light_batches_buffer.inc"
};
static const uint32_t light_batches_image_1[] = {
#include "light_batches_image_1.inc"
};
static const uint32_t light_batches_image_4[] = {
#include "light_batches_image_4.inc"
};

gn_result light_batches_begin(workspace *w, light_batches *pass, const gnr_renderer_desc *setup,
                              uint32_t light_count, picture_record *picture) {
    if (!w->g->limits_loops || light_count <= BATCH_LIGHTS)
        return GN_SUCCESS;
    pass->batch_count = divide_up(light_count, BATCH_LIGHTS);
    pass->band_rows = PIXEL_GROUP * divide_up(BAND_PIXELS, PIXEL_GROUP * setup->width);
    VkDeviceSize size = 0, band_samples = (VkDeviceSize)pass->band_rows * setup->width * setup->samples;
    gpu_pack(&size, sizeof(batch_record));
    pass->sums_offset = gpu_pack(&size, count_pixels(setup) * setup->samples * sizeof(vec4));
    pass->iterators_offset = gpu_pack(&size, band_samples * GN_LIGHTS_SIZE);
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, size, &pass->range));
    picture->light_batches = pass->range->address;
    return GN_SUCCESS;
}

gn_result light_batches_record(workspace *w, const light_batches *pass, const visible_layer *layer,
                               gpu_kernel *shade) {
    if (pass->batch_count == 0)
        return GN_SUCCESS;
    // The sums depend on all that shade.comp is specialised for.
    gpu_kernel kernel = layer_kernel(layer, LAYER_SHADER(light_batches), 0);
    memcpy(kernel.constants, shade->constants, sizeof kernel.constants);
    shade->constants[SPEC_HAS_LIGHT_BATCHES] = true;

    uvec2 size = layer->push.layer.camera.size;
    batch_record state = {.sums = pass->range->address + pass->sums_offset,
                          .iterators = pass->range->address + pass->iterators_offset};
    for (state.first_row = 0; state.first_row < size.y; state.first_row += pass->band_rows) {
        uvec2 band = {size.x, min_u32(pass->band_rows, size.y - state.first_row)};
        for (state.batch = 0; state.batch < pass->batch_count; state.batch++) {
            TRY(gn_gpu_upload(w->g, w->commands, pass->range, 0, &state, sizeof state));
            gn_gpu_barrier(w->g, w->commands);
            TRY(layer_dispatch(w, &kernel, &layer->push, sizeof layer->push, band, PIXEL_GROUP));
        }
    }
    return GN_SUCCESS;
}
