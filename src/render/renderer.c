#include "render/backend.h"
#include "render/cpu/cpu.h"
#include "render/supersampling/supersampling.h"
#include "render/vulkan/vulkan.h"

renderer *render_create(render_device *device, const scene *s, const gnr_renderer_desc *setup, failure *why) {
    if (setup->samples > MOST_DEVICE_SAMPLES)
        return supersampling_create_renderer(device, s, setup, why);
    if (device->info.is_native)
        return cpu_create_renderer(&device->info, s, setup, why);
    return vulkan_create_renderer(device->vulkan, s, setup, why);
}

void render_destroy(renderer *r) {
    if (r)
        r->functions->destroy(r);
}

bool render_follow(renderer *r) {
    return r->functions->follow(r);
}

const gnr_renderer_desc *render_get_setup(const renderer *r) {
    return r->functions->get_setup(r);
}

bool render_resize(renderer *r, uint32_t width, uint32_t height, failure *why) {
    return r->functions->resize(r, width, height, why);
}

bool render_draw(renderer *r, const render_frame *frame, failure *why) {
    r->planes = frame->planes;
    return r->functions->draw(r, frame, why);
}

bool render_finish(renderer *r, gnr_stats *stats, failure *why) {
    gnr_stats unwanted;
    return r->functions->finish(r, stats ? stats : &unwanted, why);
}

bool render_read(renderer *r, gnr_output output, gnr_format format, void *pixels, failure *why) {
    uint32_t plane = plane_number(output, format);
    if (!has_plane(r->planes, plane))
        return FAIL(why, r->planes ? "the frame does not keep that plane" : "no frame has been drawn");
    return r->functions->read(r, plane, pixels, why);
}

render_picture render_get_picture(const renderer *r) {
    return r->functions->get_picture(r);
}
