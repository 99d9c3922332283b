#include "cli/study/figure/picture.h"

#include "base/srgb.h"
#include "cli/study/figure/outlines.h"
#include "host/shot.h"

#include <stdlib.h>
#include <string.h>

#define MOST_DEPTHS 1e7 // Up to this many, outlines are found at a finer pitch than the pixels'.
#define LINE_WIDTH 1.0  // In a figure that is 1000 pixels across its shorter side.

// The settings of the part that shows the model.
static shot_settings settings_of_view(const shot_settings *given, named_view *usual) {
    shot_settings s = *given;
    s.size[0] -= legend_width(s.size[0], s.size[1]);
    s.tonemap = GNR_TONEMAP_NONE;
    s.shadows = GNR_SHADOWS_OFF;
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

// The picture is read into the page's own memory, and its rows are then spread out from the last.
static bool draw_colors(gnr_renderer *r, const gnr_camera *camera, const gnr_frame_desc *frame,
                        const shot_settings *s, page *p, failure *why) {
    size_t width = s->size[0];
    if (!gnr_draw(r, camera, frame, why->message) ||
        !gnr_read(r, GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8, p->pixels, sizeof(rgba) * width * p->height,
                  why->message))
        return false;
    const uint8_t *color = s->background.color;
    rgba paper =
        s->background.kind == GNR_BACKGROUND_COLOR ? (rgba){color[0], color[1], color[2], 255} : (rgba){0};
    for (size_t y = p->height; y-- > 0;) {
        memmove(p->pixels + y * p->width, p->pixels + y * width, sizeof(rgba) * width);
        for (size_t x = width; x < p->width; x++)
            p->pixels[y * p->width + x] = paper;
    }
    return true;
}

static bool draw_outlines(gnr_renderer *r, const gnr_camera *camera, gnr_frame_desc frame,
                          const uint32_t size[2], page *p, failure *why) {
    double finest = fmin(sqrt(MOST_DEPTHS / size[0] / size[1]), GNR_MAX_SIZE / fmax(size[0], size[1]));
    uint32_t detail = (uint32_t)fmin(fmax(finest, 1), 3);
    depth_image depths = {.width = detail * size[0],
                          .height = detail * size[1],
                          .detail = detail,
                          .is_orthographic = camera->orthographic,
                          .pitch = pitch_of(camera, size) / detail};
    size_t bytes = sizeof(float[4]) * depths.width * depths.height;
    float *floats = malloc(bytes);
    depths.rgba = floats;
    frame.outputs = GNR_OUTPUT_DEPTH;
    frame.keeps_floats = true;
    bool ok = (floats || FAIL(why, "out of memory")) &&
              gnr_resize_renderer(r, depths.width, depths.height, why->message) &&
              gnr_draw(r, camera, &frame, why->message) &&
              gnr_read(r, GNR_OUTPUT_DEPTH, GNR_FORMAT_FLOAT, floats, bytes, why->message) &&
              (outlines_draw(p, &depths, LINE_WIDTH * fmin(p->width, p->height) / 1000) ||
               FAIL(why, "out of memory"));
    free(floats);
    return ok;
}

static bool draw_view(shot *staged, const shot_settings *s, gnr_device *device, gnr_camera *camera, page *p,
                      failure *why) {
    if (!shot_pose(staged, s, 0, camera, why) ||
        (s->ortho.is_on && isnan(s->eye[0]) && !clear_surroundings(staged->scene, camera, why)))
        return false;
    gnr_renderer_desc desc = shot_renderer(s);
    gnr_frame_desc frame = shot_frame(staged, s);
    gnr_renderer *r = gnr_create_renderer(device, staged->scene, &desc, why->message);
    bool ok =
        r && draw_colors(r, camera, &frame, s, p, why) && draw_outlines(r, camera, frame, s->size, p, why);
    gnr_destroy_renderer(r);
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
    bool ok = gnr_write_image_on_threads(path, p->width, p->height, file.format,
                                         floats ? (const void *)floats : p->pixels, threads, why->message);
    free(floats);
    return ok;
}

bool picture_write(legend l, const double usual_view[2], gnr_device *device, failure *why) {
    const figure_desc *f = l.figure;
    named_view usual = {.bearing = {usual_view[0], usual_view[1]}};
    shot_settings s = settings_of_view(f->settings, &usual);
    page p = {f->settings->size[0], f->settings->size[1], NULL};
    p.pixels = malloc(sizeof(rgba) * p.width * p.height);
    if (!p.pixels)
        return FAIL(why, "out of memory");
    gnr_scene *scene = gnr_create_heatmap(f->scene, l.heatmap, why->message);
    shot staged;
    gnr_camera camera;
    bool ok = scene && shot_stage(&staged, scene, f->path, &s, why) &&
              draw_view(&staged, &s, device, &camera, &p, why);
    gnr_destroy_scene(scene);
    if (ok) {
        l.camera = &camera;
        l.metres_per_pixel = is_plan(&camera) ? pitch_of(&camera, s.size) : 0;
        legend_draw(&p, &l);
        ok = write_page(&p, f->path, s.threads, why);
    }
    free(p.pixels);
    return ok;
}
