#include "draw.h"

#include "support/unit.h"

#include <stdio.h>

render_setup plain_setup(uint32_t width, uint32_t height, uint32_t samples) {
    render_setup setup = render_default_setup();
    setup.width = width;
    setup.height = height;
    setup.samples = samples;
    setup.tracer = RENDER_TRACER_BEAM;
    setup.visibility = RENDER_VISIBILITY_TRACED;
    return setup;
}

uint32_t offered_paths(render_setup setup, render_setup paths[MAX_PATHS]) {
    const render_device_info *device = render_describe_device(test_device);
    const bool has_tracer[] = {[RENDER_TRACER_BEAM] = true,
                               [RENDER_TRACER_QUERY] = device->has_query,
                               [RENDER_TRACER_PIPELINE] = device->has_pipeline};
    uint32_t count = 0;
    for (setup.tracer = RENDER_TRACER_BEAM; setup.tracer <= RENDER_TRACER_PIPELINE; setup.tracer++) {
        if (!has_tracer[setup.tracer])
            continue;
        setup.visibility = RENDER_VISIBILITY_TRACED;
        paths[count++] = setup;
        setup.visibility = RENDER_VISIBILITY_RASTER;
        if (device->has_raster)
            paths[count++] = setup;
    }
    return count;
}

uint32_t offered_visibilities(render_setup setup, render_setup paths[MAX_PATHS]) {
    uint32_t count = offered_paths(setup, paths);
    while (paths[count - 1].tracer != RENDER_TRACER_BEAM)
        count--;
    return count;
}

const char *path_name(const char *name, const render_setup *setup) {
    static const char *const tracers[] = {"auto", "beam", "query", "pipeline"};
    static const char *const visibilities[] = {"auto", "traced", "raster"};
    static char text[256];
    snprintf(text, sizeof text, "%s-%s-%s-%u", name, tracers[setup->tracer], visibilities[setup->visibility],
             setup->samples);
    return text;
}

renderer *start_renderer(const scene *s, const render_setup *setup) {
    failure why;
    renderer *r = render_create(test_device, s, setup, &why);
    if (!r)
        fail_msg("%s", why.message);
    return r;
}

void submit_frame(renderer *r, const render_frame *frame) {
    failure why;
    if (!render_draw(r, frame, &why))
        fail_msg("%s", why.message);
}

scene_image draw_frame(renderer *r, const render_frame *frame) {
    submit_frame(r, frame);
    scene_image picture = picture_new(render_get_setup(r)->width, render_get_setup(r)->height);
    failure why;
    if (!render_read(r, picture.pixels, &why))
        fail_msg("%s", why.message);
    return picture;
}

scene_image draw_pose(renderer *r, const scene *s) {
    render_frame frame = render_default_frame(s, 0);
    return draw_frame(r, &frame);
}

scene_image draw_once(const scene *s, const render_setup *setup) {
    renderer *r = start_renderer(s, setup);
    scene_image picture = draw_pose(r, s);
    render_destroy(r);
    return picture;
}
