#include "render/vulkan/shade/shading.h"

#include "render/common/look.h"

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

gn_result shading_create(workspace *w, const instances *placed, shading *pass) {
    pass->placed = placed;
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_TARGETS, sizeof(frame_counts), &pass->counts));
    return workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_TARGETS, sizeof(picture_record), &pass->record);
}

gn_result shading_resize(workspace *w, const gnr_renderer_desc *setup, shading *pass) {
    return workspace_fit(w, GPU_HEAP_DEVICE, count_pixels(setup) * sizeof(u32), &pass->pixels);
}

static gn_result clear_glass_buffer(workspace *w, const gnr_renderer_desc *setup, shading *pass) {
    VkDeviceSize size = count_pixels(setup) * setup->samples * sizeof(uvec4);
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, size, &pass->glass));
    gn_gpu_zero(w->g, w->commands, pass->glass, size);
    pass->picture.glass = pass->glass->address;
    return GN_SUCCESS;
}

gn_result shading_begin(workspace *w, shading *pass, const gnr_renderer_desc *setup,
                        const render_frame *frame, bool has_glass) {
    const scene *s = pass->placed->s;
    dbox bounds = frame->show == GNR_OUTPUT_DEPTH ? instances_bounds(pass->placed, false) : dbox_empty();
    pass->picture = (picture_record){.look = describe_look(s, frame, bounds),
                                     .pixels = pass->pixels->address,
                                     .counts = pass->counts->address};
    if (frame->keeps_linear) {
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, count_pixels(setup) * sizeof(vec4), &pass->linear));
        pass->picture.linear = pass->linear->address;
    }
    if (has_glass)
        TRY(clear_glass_buffer(w, setup, pass));
    TRY(light_batches_begin(w, &pass->batches, setup, s->light_count, &pass->picture));
    return gn_gpu_upload(w->g, w->commands, pass->record, 0, &pass->picture, sizeof pass->picture);
}

static gn_result record_shade(workspace *w, const shading *pass, const visible_layer *layer, uint32_t mode) {
    gpu_kernel kernel = layer_kernel(layer, LAYER_SHADER(shade), pass->placed->materials.roles);
    kernel.constants[SPEC_MODE] = mode;
    TRY(layer_bind_images(w, layer, (gn_image){0}));
    TRY(light_batches_record(w, &pass->batches, layer, &kernel));
    return layer_dispatch(w, &kernel, &layer->push, sizeof layer->push, layer->push.layer.camera.size,
                          SHADE_TILE);
}

static gn_result record_show(workspace *w, const shading *pass, const visible_layer *layer) {
    uint32_t roles =
        pass->picture.look.show == SHOW_NORMALS ? pass->placed->materials.roles & 1u << ROLE_NORMAL : 0;
    gpu_kernel kernel = layer_kernel(layer, LAYER_SHADER(show), roles);
    TRY(layer_bind_images(w, layer, (gn_image){0}));
    return layer_dispatch(w, &kernel, &layer->push, sizeof layer->push, layer->push.layer.camera.size,
                          PIXEL_GROUP);
}

gn_result shading_record_glass(workspace *w, const shading *pass, const visible_layer *layer) {
    return record_shade(w, pass, layer, MODE_GLASS);
}

gn_result shading_record_picture(workspace *w, const shading *pass, const visible_layer *layer) {
    const picture_record *picture = &pass->picture;
    if (picture->look.show != SHOW_PICTURE)
        return record_show(w, pass, layer);
    bool composites = picture->glass || picture->look.background != BACKGROUND_SKY;
    return record_shade(w, pass, layer, composites ? MODE_COMPOSITE : MODE_OPAQUE);
}
