// Renderers, their frames and their outputs.
#include "api/objects.h"
#include "stage/look/carry.h"

#include <stdlib.h>

#define WIDEST_EXPOSURE 120
#define MOST_AMBIENT 1e6

static bool check_renderer(const gnr_renderer_desc *d, failure *why) {
    EXPECT(d->samples == 1 || d->samples == 4 || d->samples == 16 || d->samples == 64,
           "gnr_renderer_desc.samples is %u, but must be 1, 4, 16 or 64", d->samples);
    EXPECT(d->memory_budget == 0 || d->memory_budget >= GNR_MIN_MEMORY_BUDGET,
           "gnr_renderer_desc.memory_budget is %u, but must be 0 or at least %d", (unsigned)d->memory_budget,
           GNR_MIN_MEMORY_BUDGET);
    return check_sides("gnr_renderer_desc.", d->width, d->height, why) &&
           check_choice("gnr_renderer_desc.tracer", d->tracer, GNR_TRACER_EMBREE, why) &&
           check_choice("gnr_renderer_desc.visibility", d->visibility, GNR_VISIBILITY_RASTER, why);
}

// The old upload goes first, so that the device never has to hold the scene twice.
static bool upload(gnr_renderer *r, failure *why) {
    render_destroy(r->backend);
    r->backend = scene_settle(r->scene, why)
                     ? render_create(r->device->backend, &r->scene->data, &r->desc, why)
                     : NULL;
    if (!r->backend)
        return false;
    r->revision = r->scene->revision;
    r->arrangement = r->scene->arrangement;
    r->uploads++;
    r->desc = *render_get_setup(r->backend);
    return true;
}

gnr_renderer *gnr_create_renderer(gnr_device *device, gnr_scene *s, const gnr_renderer_desc *desc,
                                  char *error) {
    failure *why = FAILURE_IN(error);
    gnr_renderer_desc d;
    if (!(device || FAIL(why, "device is null")) || !check_staged(s, why) ||
        !TAKE(gnr_renderer_desc, desc, &d) || !check_renderer(&d, why))
        return NULL;
    gnr_renderer *r = malloc(sizeof *r);
    if (r)
        *r = (gnr_renderer){.device = device, .scene = s, .desc = d};
    if ((r || FAIL(why, "out of memory")) && upload(r, why))
        return r;
    free(r);
    return NULL;
}

void gnr_destroy_renderer(gnr_renderer *r) {
    if (!r)
        return;
    render_destroy(r->backend);
    free(r);
}

bool gnr_get_renderer_desc(const gnr_renderer *r, gnr_renderer_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(r, "renderer is null");
    return GIVE(gnr_renderer_desc, &r->desc, desc);
}

bool gnr_resize_renderer(gnr_renderer *r, uint32_t width, uint32_t height, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(r, "renderer is null");
    if (!check_sides("", width, height, why))
        return false;
    r->planes = 0;
    r->desc.width = width;
    r->desc.height = height;
    return r->backend ? render_resize(r->backend, width, height, why) : upload(r, why);
}

static bool check_frame(const gnr_scene *s, const gnr_frame_desc *d, failure *why) {
    EXPECT(d->outputs > 0 && d->outputs <= ALL_OUTPUTS,
           "gnr_frame_desc.outputs is %#x, but must join one or more gnr_output by |", d->outputs);
    EXPECT(d->penumbra_rays >= 1 && d->penumbra_rays <= GNR_MAX_PENUMBRA_RAYS,
           "gnr_frame_desc.penumbra_rays is %u, but must be from 1 to %d", d->penumbra_rays,
           GNR_MAX_PENUMBRA_RAYS);
    EXPECT(d->sky_rays <= GNR_MAX_SKY_RAYS, "gnr_frame_desc.sky_rays is %u, but must be from 0 to %d",
           d->sky_rays, GNR_MAX_SKY_RAYS);
    return (d->light == GNR_NONE ||
            numbers_check(&s->lights, "gnr_frame_desc.light", d->light, "light", why)) &&
           check_choice("gnr_frame_desc.shadows", d->shadows, GNR_SHADOWS_CASCADES, why) &&
           check_choice("gnr_frame_desc.tonemap", d->tonemap, GNR_TONEMAP_NONE, why) &&
           check_optional("gnr_frame_desc.exposure", &d->exposure, 1, -WIDEST_EXPOSURE, WIDEST_EXPOSURE,
                          why) &&
           check_doubles("gnr_frame_desc.brighten", &d->brighten, 1, -GNR_MAX_BRIGHTEN, GNR_MAX_BRIGHTEN,
                         why) &&
           check_doubles("gnr_frame_desc.ambient", &d->ambient, 1, 0, MOST_AMBIENT, why) &&
           check_coordinates("gnr_frame_desc.turn_model", &d->turn_model, 1, why) &&
           check_choice("gnr_frame_desc.background", d->background, GNR_BACKGROUND_TRANSPARENT, why) &&
           check_floats("gnr_frame_desc.background_color", d->background_color, 3, 0, 1, why);
}

static render_frame frame_of(const gnr_scene *s, const gnr_frame_desc *d) {
    double exposure = (isnan(d->exposure) ? s->data.exposure_ev100 : d->exposure) - d->brighten;
    render_frame frame = {.exposure_ev100 = fmin(fmax(exposure, -WIDEST_EXPOSURE), WIDEST_EXPOSURE),
                          .ambient = d->ambient,
                          .tonemap = d->tonemap,
                          .shadows = d->shadows,
                          .penumbra_rays = d->penumbra_rays,
                          .sky_rays = d->sky_rays,
                          .antialiases_shadows = d->antialiases_shadows,
                          .shown_light = d->light == GNR_NONE ? scene_first_light(s) : d->light,
                          .background = d->background,
                          .forgets_culling = !d->reuses_culling,
                          .planes = d->keeps_floats ? planes_in_all_formats(d->outputs)
                                                    : planes_of(d->outputs, GNR_FORMAT_SRGB8),
                          .counts_glass = d->counts_glass,
                          .progress = d->progress,
                          .user = d->user};
    memcpy(frame.background_color, d->background_color, sizeof frame.background_color);
    return frame;
}

bool take_frame(gnr_scene *s, const gnr_frame_desc *d, render_frame *frame, failure *why) {
    if (!check_frame(s, d, why) || !scene_follow_lights(s, why))
        return false;
    *frame = frame_of(s, d);
    return true;
}

bool follow_scene(gnr_renderer *r, failure *why) {
    gnr_scene *s = r->scene;
    if (!r->backend || r->revision != s->revision ||
        (r->arrangement != s->arrangement && !scene_lead_renderer(s, r->backend)))
        return upload(r, why);
    r->arrangement = s->arrangement;
    return true;
}

// The model seems to turn one way as all else is carried around it the other way.
bool draw_turned(gnr_renderer *r, render_frame *frame, const gnr_frame_desc *d, failure *why) {
    gnr_scene *s = r->scene;
    carriage c = {s->view.pivot, d->turn_model, d->turn_model};
    if (d->turn_model != 0)
        frame->world_from_camera = stage_orbit(&frame->world_from_camera, c.pivot, d->turn_model);
    if (sun_mount_is_studio(&s->view.sun) && !s->options.sphere)
        c.sky_turn = carry_studio_turn(&frame->world_from_camera);
    scene_sky sky;
    EXPECT(carry_lights(&s->data, c, &sky), "out of memory");
    bool ok = render_draw(r->backend, frame, why);
    carry_back(&s->data, c, &sky);
    return ok;
}

bool gnr_draw(gnr_renderer *r, const gnr_camera *camera, const gnr_frame_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(r, "renderer is null");
    r->planes = 0;
    gnr_frame_desc d;
    render_frame frame;
    if (!TAKE(gnr_frame_desc, desc, &d) || !take_frame(r->scene, &d, &frame, why) ||
        !take_camera(r->scene, camera, &frame.camera, &frame.world_from_camera, why) ||
        !follow_scene(r, why) || !draw_turned(r, &frame, &d, why))
        return false;
    r->planes = frame.planes;
    return true;
}

bool check_frame_drawn(const gnr_renderer *r, failure *why) {
    EXPECT(r, "renderer is null");
    EXPECT(r->planes, "the renderer holds no frame; call gnr_draw first");
    return true;
}

bool gnr_read(gnr_renderer *r, gnr_output output, gnr_format format, void *pixels, size_t bytes,
              char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_frame_drawn(r, why) || !check_choice("format", format, FORMAT_COUNT - 1, why))
        return false;
    EXPECT(is_one_output(output) && outputs_in(r->planes) & output,
           "output is %u, which is not one of gnr_frame_desc.outputs", (unsigned)output);
    uint32_t plane = plane_number(output, format);
    EXPECT(has_plane(r->planes, plane), "the frame was drawn without gnr_frame_desc.keeps_floats");
    EXPECT(pixels, "pixels is null");
    size_t needed = (size_t)r->desc.width * r->desc.height * plane_pixel_bytes(plane);
    EXPECT(bytes >= needed, "bytes is %zu, but %u x %u pixels in that format take %zu", bytes, r->desc.width,
           r->desc.height, needed);
    return render_read(r->backend, output, format, pixels, why);
}

bool gnr_finish(gnr_renderer *r, gnr_stats *stats, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_stats own;
    if (!check_frame_drawn(r, why) || !render_finish(r->backend, &own, why))
        return false;
    own.uploads = r->uploads;
    return !stats || GIVE(gnr_stats, &own, stats);
}
