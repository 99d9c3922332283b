// Writes answers to images, for shaders that do not include gnomon.glsl.
#include "shadows/rehearsals.h"

static const uint32_t light_image_code[] = {
#include "light_image.comp.inc"
};
static const uint32_t color_image_code[] = {
#include "light_color_image.inc"
};
static const uint32_t sky_image_code[] = {
#include "sky_image.comp.inc"
};

static gn_result check_image(const gn_view *view, VkCommandBuffer commands, VkImageView image) {
    const gpu *g = view->g;
    REQUIRE(g, commands, "commands is null");
    REQUIRE(g, image, "image is null");
    REQUIRE(g, g->frame > g->finished_frame, "no frame is open: call gn_begin_frame first");
    REQUIRE(g, view->mask_width > 0, "the view has no mask: call gn_record_shadows first");
    return GN_SUCCESS;
}

static gn_result record_image(gn_view *view, VkCommandBuffer commands, gpu_shader shader, uint32_t light_id,
                              VkImageView image) {
    gpu *g = view->g;
    const gn_image none[GPU_SAMPLED_IMAGES] = {{0}};
    gpu_kernel kernel = {.shader = shader};
    frame_push push = {.frames = gn_get_mask(view),
                       .width = view->mask_width,
                       .height = view->mask_height,
                       .light_id = light_id};
    if (commands)
        TRY(gn_gpu_bind_images(g, commands, none, image));
    TRY(gn_gpu_dispatch(g, commands, &kernel, &push, sizeof push, divide_up(view->mask_width, 8),
                        divide_up(view->mask_height, 8)));
    gn_gpu_order(g, commands, GPU_KERNELS, GPU_APPLICATION);
    return GN_SUCCESS;
}

gn_result gn_rehearse_images(gn_view *view, bool has_sky) {
    TRY(record_image(view, VK_NULL_HANDLE, GPU_SHADER(light_image_code), 0, VK_NULL_HANDLE));
    TRY(record_image(view, VK_NULL_HANDLE, GPU_SHADER(color_image_code), 0, VK_NULL_HANDLE));
    return has_sky ? record_image(view, VK_NULL_HANDLE, GPU_SHADER(sky_image_code), 0, VK_NULL_HANDLE)
                   : GN_SUCCESS;
}

static gn_result record_light_image(gn_view *view, VkCommandBuffer commands, gpu_shader shader,
                                    uint32_t light_id, VkImageView image) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    TRY(check_image(view, commands, image));
    REQUIRE(view->g, gn_has_light(view->world, light_id), "light_id is %u, which no light has", light_id);
    return GPU_PASS(view->g, commands, "gnomon: light image",
                    record_image(view, commands, shader, light_id, image));
}

gn_result gn_record_light_image(gn_view *view, VkCommandBuffer commands, uint32_t light_id,
                                VkImageView image) {
    return record_light_image(view, commands, GPU_SHADER(light_image_code), light_id, image);
}

gn_result gn_record_light_color_image(gn_view *view, VkCommandBuffer commands, uint32_t light_id,
                                      VkImageView image) {
    return record_light_image(view, commands, GPU_SHADER(color_image_code), light_id, image);
}

gn_result gn_record_sky_image(gn_view *view, VkCommandBuffer commands, VkImageView image) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    TRY(check_image(view, commands, image));
    return GPU_PASS(view->g, commands, "gnomon: sky image",
                    record_image(view, commands, GPU_SHADER(sky_image_code), 0, image));
}
