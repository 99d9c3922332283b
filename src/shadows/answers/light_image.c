#include "shadows/view.h"

static const uint32_t light_image_code[] = {
#include "light_image.comp.inc"
};

gn_result gn_record_light_image(gn_view *view, VkCommandBuffer commands, uint32_t light_id,
                                VkImageView image) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gpu *g = view->g;
    REQUIRE(g, commands, "commands is null");
    REQUIRE(g, image, "image is null");
    REQUIRE(g, g->frame > g->finished_frame, "no frame is open: call gn_begin_frame first");
    REQUIRE(g, view->mask_width > 0, "the view has no mask: call gn_record_shadows first");
    REQUIRE(g, gn_has_light(view->world, light_id), "light_id is %u, which no light has", light_id);
    const gn_image none[GPU_SAMPLED_IMAGES] = {{0}};
    gpu_kernel kernel = {.shader = GPU_SHADER(light_image_code)};
    frame_push push = {.frames = gn_get_mask(view),
                       .width = view->mask_width,
                       .height = view->mask_height,
                       .light_id = light_id};
    TRY(gn_gpu_bind_images(g, commands, none, image));
    TRY(gn_gpu_dispatch(g, commands, &kernel, &push, sizeof push, divide_up(view->mask_width, 8),
                        divide_up(view->mask_height, 8)));
    gn_gpu_barrier(g, commands);
    return GN_SUCCESS;
}
