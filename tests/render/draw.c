#include "draw.h"

#include "render/backend.h"
#include "support/unit.h"

#include <stdio.h>

static gnr_tracer plain_tracer(void) {
    return render_describe_device(test_device)->is_native ? GNR_TRACER_EMBREE : GNR_TRACER_BEAM;
}

gnr_renderer_desc plain_setup(uint32_t width, uint32_t height, uint32_t samples) {
    gnr_renderer_desc setup = gnr_default_renderer();
    setup.width = width;
    setup.height = height;
    setup.samples = samples;
    setup.tracer = plain_tracer();
    setup.visibility = GNR_VISIBILITY_TRACED;
    return setup;
}

render_frame plain_frame(const scene *s, uint32_t camera) {
    gnr_frame_desc defaults = gnr_default_frame();
    return (render_frame){.camera = s->cameras[camera],
                          .world_from_camera = s->nodes[s->cameras[camera].node].world_from_node,
                          .exposure_ev100 = s->exposure_ev100,
                          .planes = planes_of(GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8),
                          .ambient = defaults.ambient,
                          .shadows = defaults.shadows,
                          .penumbra_rays = defaults.penumbra_rays};
}

void show_only(render_frame *frame, uint32_t outputs) {
    bool has_floats = frame->planes & planes_of(ALL_OUTPUTS, GNR_FORMAT_FLOAT);
    frame->planes = has_floats ? planes_in_all_formats(outputs) : planes_of(outputs, GNR_FORMAT_SRGB8);
}

void keep_floats(render_frame *frame) {
    frame->planes = planes_in_all_formats(outputs_in(frame->planes));
}

bool read_bytes(renderer *r, uint8_t *pixels, failure *why) {
    return render_read(r, output_of_plane(presented_plane(r->planes)), GNR_FORMAT_SRGB8, pixels, why);
}

bool read_floats(renderer *r, float *pixels, failure *why) {
    return render_read(r, output_of_plane(presented_plane(r->planes)), GNR_FORMAT_FLOAT, pixels, why);
}

void *read_plane(renderer *r, gnr_output output, gnr_format format) {
    const gnr_renderer_desc *setup = render_get_setup(r);
    void *pixels =
        zeroed((size_t)setup->width * setup->height, plane_pixel_bytes(plane_number(output, format)));
    failure why;
    if (!render_read(r, output, format, pixels, &why))
        fail_msg("%s", why.message);
    return pixels;
}

void assert_planes_match(renderer *got, renderer *wanted, plane_set planes) {
    const gnr_renderer_desc *setup = render_get_setup(got);
    for (uint32_t plane = 0; plane < PLANE_COUNT; plane++) {
        if (!has_plane(planes, plane))
            continue;
        gnr_output output = output_of_plane(plane);
        gnr_format format = format_of_plane(plane);
        char *ours = read_plane(got, output, format), *theirs = read_plane(wanted, output, format);
        for (size_t i = 0, size = plane_pixel_bytes(plane); i < (size_t)setup->width * setup->height; i++)
            if (memcmp(ours + i * size, theirs + i * size, size) != 0)
                fail_msg("%s: output %u in format %u differs at pixel %zu", path_name("frame", setup), output,
                         format, i);
        free(ours);
        free(theirs);
    }
}

uint32_t offered_outputs(void) {
    return render_describe_device(test_device)->is_native ? ALL_OUTPUTS & ~SHOW_COST : ALL_OUTPUTS;
}

uint32_t offered_paths(gnr_renderer_desc setup, gnr_renderer_desc paths[MAX_PATHS]) {
    const gnr_device_info *device = render_describe_device(test_device);
    const bool has_tracer[] = {[GNR_TRACER_BEAM] = !device->is_native,
                               [GNR_TRACER_QUERY] = device->has_query,
                               [GNR_TRACER_PIPELINE] = device->has_pipeline,
                               [GNR_TRACER_EMBREE] = device->is_native};
    uint32_t count = 0;
    for (setup.tracer = GNR_TRACER_BEAM; setup.tracer <= GNR_TRACER_EMBREE; setup.tracer++) {
        if (!has_tracer[setup.tracer])
            continue;
        setup.visibility = GNR_VISIBILITY_TRACED;
        paths[count++] = setup;
        setup.visibility = GNR_VISIBILITY_RASTER;
        if (device->has_raster)
            paths[count++] = setup;
    }
    return count;
}

uint32_t offered_visibilities(gnr_renderer_desc setup, gnr_renderer_desc paths[MAX_PATHS]) {
    uint32_t count = offered_paths(setup, paths);
    while (paths[count - 1].tracer != plain_tracer())
        count--;
    return count;
}

const char *tracer_word(gnr_tracer tracer) {
    static const char *const words[] = {"auto", "beam", "query", "pipeline", "embree"};
    return words[tracer];
}

const char *path_name(const char *name, const gnr_renderer_desc *setup) {
    static const char *const visibilities[] = {"auto", "traced", "raster"};
    static char text[256];
    snprintf(text, sizeof text, "%s-%s-%s-%u", name, tracer_word(setup->tracer),
             visibilities[setup->visibility], setup->samples);
    return text;
}

renderer *start_renderer(const scene *s, const gnr_renderer_desc *setup) {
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

gnr_stats finish_frame(renderer *r) {
    gnr_stats stats;
    failure why;
    if (!render_finish(r, &stats, &why))
        fail_msg("%s", why.message);
    return stats;
}

scene_image draw_frame(renderer *r, const render_frame *frame) {
    submit_frame(r, frame);
    scene_image picture = picture_new(render_get_setup(r)->width, render_get_setup(r)->height);
    failure why;
    if (!read_bytes(r, picture.pixels, &why))
        fail_msg("%s", why.message);
    return picture;
}

scene_image draw_pose(renderer *r, const scene *s) {
    render_frame frame = plain_frame(s, 0);
    return draw_frame(r, &frame);
}

scene_image draw_once(const scene *s, const gnr_renderer_desc *setup) {
    renderer *r = start_renderer(s, setup);
    scene_image picture = draw_pose(r, s);
    render_destroy(r);
    return picture;
}
