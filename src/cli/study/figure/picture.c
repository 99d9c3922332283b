#include "cli/study/figure/picture.h"

#include "base/srgb.h"
#include "cli/study/figure/outlines.h"
#include "host/interrupts.h"
#include "host/shot.h"

#include <stdlib.h>

#define MOST_SAMPLES 3e7   // Past this many, a picture has fewer for each pixel, and at least one.
#define LINES_ACROSS 900.0 // An outline's width goes into the figure's shorter side this many times.
#define THINNEST_LINE 0.7  // In pixels.

// The part of a figure that shows the model.
typedef struct view {
    shot_settings settings;
    gnr_device *device;
    shot staged;
    gnr_camera camera;
} view;

static shot_settings settings_of_view(const shot_settings *given, named_view *usual) {
    shot_settings s = *given;
    s.size[0] -= legend_width(s.size[0], s.size[1]);
    if (s.background.kind == GNR_BACKGROUND_SKY)
        s.background = (backdrop){GNR_BACKGROUND_COLOR, {255, 255, 255}};
    if (shot_names_camera(&s) || !isnan(s.eye[0]))
        return s;
    if (s.views.count == 0)
        s.views = (view_list){1, usual};
    s.ortho.is_on = isnan(s.fov);
    return s;
}

// Staging stands clear of what it frames, and the surroundings may be taller than that.
static bool clear_surroundings(gnr_scene *scene, gnr_camera *camera, failure *why) {
    double low[3], high[3];
    if (!gnr_measure_bounds(scene, low, high, why->message))
        return false;
    affine axes = affine_from_doubles(camera->world_from_camera);
    dvec3 back = affine_column(&axes, 2);
    dvec3 nearest = dbox_corner_toward((dbox){dvec3_from_doubles(low), dvec3_from_doubles(high)}, back);
    double behind =
        fmax(dvec3_dot(dvec3_sub(nearest, affine_column(&axes, 3)), back) + 2 * camera->near_plane, 0);
    // From the side, standing back would only bring more of them in the way.
    for (int i = 0; back.y > 0.3 && i < 3; i++)
        camera->world_from_camera[i][3] += behind * axes.m[i][2];
    return true;
}

// The distance between pixels, which in perspective is at a depth of 1.
static double pitch_of(const gnr_camera *c, const uint32_t size[2]) {
    double half = c->orthographic ? c->half_height : tan(c->vertical_fov / 2);
    return 2 * half * fmax(c->aspect * size[1] / size[0], 1) / size[1];
}

static bool is_plan(const gnr_camera *c) {
    affine axes = affine_from_doubles(c->world_from_camera);
    return c->orthographic && dvec3_normalize(affine_column(&axes, 2)).y > 1 - 1e-6;
}

// The samples are a picture of their own, with `detail` x `detail` pixels for each of the page's.
static bool draw_model(const view *v, page *p, failure *why) {
    const uint32_t *size = v->settings.size;
    double finest = fmin(sqrt(MOST_SAMPLES / size[0] / size[1]), GNR_MAX_SIZE / fmax(size[0], size[1]));
    uint32_t detail = (uint32_t)fmax(fmin(finest, v->settings.samples > 4 ? 4 : 2), 1);
    gnr_renderer_desc desc = shot_renderer(&v->settings);
    desc.width *= detail;
    desc.height *= detail;
    desc.samples = 1;
    gnr_frame_desc frame = shot_frame(&v->staged, &v->settings);
    page fine = {desc.width, desc.height, malloc(sizeof(rgba) * desc.width * desc.height)};
    float *floats = malloc(sizeof(float[4]) * desc.width * desc.height);
    gnr_renderer *r = (fine.pixels && floats) || FAIL(why, "out of memory")
                          ? gnr_create_renderer(v->device, v->staged.scene, &desc, why->message)
                          : NULL;
    bool ok = r && gnr_draw_heatmap(r, &v->camera, &frame, (uint8_t *)fine.pixels, floats, why->message);
    gnr_destroy_renderer(r);
    if (ok)
        page_shrink(p, &fine, detail);
    depth_image depths = {
        floats, desc.width, desc.height, detail, v->camera.orthographic, pitch_of(&v->camera, size) / detail};
    double line_width = fmax(fmin(p->width, p->height) / LINES_ACROSS, THINNEST_LINE);
    ok = ok && (outlines_draw(p, &depths, line_width) || FAIL(why, "out of memory"));
    free(fine.pixels);
    free(floats);
    return ok;
}

static bool draw_view(view *v, const legend *l, page *p, failure *why) {
    const shot_settings *s = &v->settings;
    gnr_scene *scene = gnr_create_heatmap(l->figure->scene, l->heatmap, why->message);
    bool ok = scene && shot_stage(&v->staged, scene, l->figure->path, s, why) &&
              shot_pose(&v->staged, s, 0, &v->camera, why) &&
              (!s->ortho.is_on || !isnan(s->eye[0]) || clear_surroundings(scene, &v->camera, why)) &&
              draw_model(v, p, why);
    gnr_destroy_scene(scene);
    return ok;
}

static bool write_page(const page *p, const char *path, uint32_t threads, failure *why) {
    gnr_file_info file = gnr_default_file_info();
    if (!gnr_check_image(path, p->width, p->height, &file, why->message))
        return false;
    size_t count = (size_t)p->width * p->height;
    float *floats = file.format == GNR_FORMAT_FLOAT ? malloc(sizeof(float[4]) * count) : NULL;
    if (file.format == GNR_FORMAT_FLOAT && !floats)
        return FAIL(why, "out of memory");
    for (size_t i = 0; floats && i < count; i++) {
        rgba c = p->pixels[i];
        const uint8_t bytes[4] = {c.r, c.g, c.b, 255};
        for (size_t k = 0; k < 4; k++)
            floats[4 * i + k] = (float)(srgb_to_linear(bytes[k] / 255.0) * c.a / 255);
    }
    interrupts_hold();
    bool ok = gnr_write_image_on_threads(path, p->width, p->height, file.format,
                                         floats ? (const void *)floats : p->pixels, threads, why->message);
    interrupts_release();
    free(floats);
    return ok;
}

bool picture_write(legend l, const double usual_view[2], gnr_device *device, failure *why) {
    const shot_settings *given = l.figure->settings;
    named_view usual = {.bearing = {usual_view[0], usual_view[1]}};
    view v = {.settings = settings_of_view(given, &usual), .device = device};
    page p = {given->size[0], given->size[1], calloc((size_t)given->size[0] * given->size[1], sizeof(rgba))};
    const backdrop *b = &v.settings.background;
    for (size_t i = 0; p.pixels && b->kind == GNR_BACKGROUND_COLOR && i < (size_t)p.width * p.height; i++)
        p.pixels[i] = (rgba){b->color[0], b->color[1], b->color[2], 255};
    bool ok = (p.pixels || FAIL(why, "out of memory")) && draw_view(&v, &l, &p, why);
    if (ok) {
        l.camera = &v.camera;
        l.pixel_size = is_plan(&v.camera) ? pitch_of(&v.camera, v.settings.size) : 0;
        legend_draw(&p, &l);
        ok = write_page(&p, l.figure->path, given->threads, why);
    }
    free(p.pixels);
    return ok;
}
