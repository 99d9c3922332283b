#include "viewer/session.h"

#include "base/clock.h"
#include "base/integers.h"
#include "host/device.h"
#include "host/sunlight.h"
#include "host/terminal.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void session_say(session *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->notice.message, sizeof s->notice.message, format, arguments);
    va_end(arguments);
    s->notice_time = seconds_now();
}

void session_say_named(session *s, const char *noun, uint32_t number, const char *name) {
    session_say(s, "%s %u%s%s", noun, number, name ? ": " : "", name ? name : "");
}

void session_report(session *s, const char *message) {
    terminal_complain("%s", message);
    session_say(s, "%s", message);
}

// It starts small, and grows to each frame's size.
static gnr_renderer *create_renderer(const session *s, gnr_scene *scene, const shot_settings *settings,
                                     failure *why) {
    gnr_renderer_desc desc = shot_renderer(settings);
    desc.width = desc.height = 1;
    return gnr_create_renderer(s->device, scene, &desc, why->message);
}

static void take_renderer(session *s, gnr_renderer *r) {
    gnr_destroy_renderer(s->renderer);
    s->renderer = r;
    s->has_picture = false;
    s->is_changed = true;
}

void session_free(session *s) {
    take_renderer(s, NULL);
    gnr_destroy_scene(s->shot.scene);
    free(s->name);
}

bool session_load(session *s, const char *name, const shot_settings *given, failure *why) {
    shot_settings settings = *given;
    if (s->adaptation.is_on)
        settings.key = NAN;
    shot loaded;
    if (!shot_load(&loaded, name, &settings, (shot_motion){.is_animated = true}, why))
        return false;
    char *own_name = strdup(name);
    gnr_renderer *r =
        own_name || FAIL(why, "out of memory") ? create_renderer(s, loaded.scene, &settings, why) : NULL;
    if (!r) {
        free(own_name);
        gnr_destroy_scene(loaded.scene);
        return FAIL(why, "%s: %s", name, why->message);
    }
    session_free(s);
    s->name = own_name;
    s->shot = loaded;
    s->renderer = r;
    s->settings = settings;
    // Without a time, `render` would draw the rest pose.
    if (isnan(settings.time) && s->shot.animation != GNR_NONE)
        s->settings.time = 0;
    s->clock = isnan(settings.time) ? 0 : settings.time;
    s->adaptation = adaptation_begin(&s->shot, &s->settings);
    return true;
}

bool session_try_load(session *s, const char *name, const shot_settings *settings) {
    failure why;
    session_say(s, "Loading %s", name);
    s->show_notice(s->user);
    bool ok = session_load(s, name, settings, &why);
    if (ok)
        session_say(s, "%s", "");
    else
        session_report(s, why.message);
    return ok;
}

bool session_open_file(session *s, const char *path) {
    shot_settings next = s->settings;
    next.camera = next.animation = next.shown_light = next.variant = (selector){0};
    next.exposure = next.key = next.fov = next.time = next.light_radius = NAN;
    for (int i = 0; i < 2; i++)
        next.sun[i] = next.turn_sun[i] = NAN;
    shot_drop_aim(&next);
    next.ortho.size = NAN;
    next.lamps.count = next.no_shadow.count = next.hidden.count = next.glass.count = 0;
    next.ground = GNR_GROUND_AUTO;
    bool ok = session_try_load(s, path, &next);
    s->is_playing &= !ok;
    return ok;
}

void session_try_method(session *s, const shot_settings *settings) {
    session_say(s, "Building the BVHs");
    s->show_notice(s->user);
    failure why;
    gnr_renderer *r = create_renderer(s, s->shot.scene, settings, &why);
    if (!r) {
        session_report(s, why.message);
        return;
    }
    take_renderer(s, r);
    s->settings = *settings;
    session_say(s, "%s", "");
}

void session_set_time(session *s, double seconds) {
    s->clock = seconds;
    s->settings.time = round(1000 * seconds) / 1000;
    s->is_moving = true;
}

dbox session_bounds(const session *s) {
    return (dbox){dvec3_from_doubles(s->shot.staging.low), dvec3_from_doubles(s->shot.staging.high)};
}

double session_radius(const session *s) {
    return dbox_diagonal(session_bounds(s)) / 2;
}

gnr_renderer_desc session_method(const session *s) {
    gnr_renderer_desc desc = gnr_default_renderer();
    gnr_get_renderer_desc(s->renderer, &desc, NULL);
    return desc;
}

// The device may have been taken for a flag that a key has since undone, or because the GPU cannot present.
shot_settings session_recited_settings(const session *s) {
    shot_settings settings = s->settings;
    // An orthographic view has a field of view only for the rig's sake.
    settings.fov = settings.ortho.is_on ? NAN : settings.fov;
    if (sunlight_is_timed(&settings) && !isnan(settings.turn_sun[0]))
        sunlight_drop_time(&settings);
    gnr_device_info device = device_info_of(s->device);
    bool is_default = device.is_native ? !device.unused_gpu[0] : device.is_default;
    if (!s->is_device_named && !is_default && !device_is_constrained(&settings))
        settings.tracer = session_method(s).tracer;
    return settings;
}

static bool pose(session *s, gnr_camera *camera, failure *why) {
    return shot_pose(&s->shot, &s->settings, isnan(s->settings.time) ? 0 : s->settings.time, camera, why);
}

// A failure leaves the default camera, and the next picture reports it.
gnr_camera session_pose(session *s) {
    gnr_camera camera;
    pose(s, &camera, &(failure){0});
    return camera;
}

void session_settle(session *s) {
    gnr_camera camera = session_pose(s);
    s->is_changed |= adaptation_settle(&s->adaptation, &s->shot, &s->settings, &camera);
}

bool session_draw(session *s, const gnr_camera *camera, const gnr_frame_desc *frame, const uint32_t size[2],
                  failure *why) {
    gnr_renderer_desc now = session_method(s);
    bool fits = s->has_picture && now.width == size[0] && now.height == size[1];
    s->has_picture = (fits || gnr_resize_renderer(s->renderer, size[0], size[1], why->message)) &&
                     gnr_draw(s->renderer, camera, frame, why->message);
    return s->has_picture;
}

static bool answer_or_cancel(void *user, double done) {
    (void)done;
    const session *s = user;
    return s->keep_answering(s->user);
}

// A screenshot is finished even if the window closes meanwhile.
static bool answer(void *user, double done) {
    answer_or_cancel(user, done);
    return true;
}

uint32_t session_sky_rays(const session *s, picture_grade grade) {
    return min_u32(s->settings.sky_rays, grade == GRADE_DRAFT ? GNR_REAL_TIME_SKY_RAYS : GNR_MAX_SKY_RAYS);
}

bool session_draw_picture(session *s, const uint32_t size[2], picture_grade grade, failure *why) {
    gnr_camera camera;
    gnr_frame_desc frame = shot_frame(&s->shot, &s->settings);
    frame.sky_rays = session_sky_rays(s, grade);
    s->is_draft = frame.sky_rays < s->settings.sky_rays;
    frame.reuses_culling = grade != GRADE_EXACT;
    frame.progress = grade == GRADE_EXACT ? answer : answer_or_cancel;
    frame.user = s;
    return pose(s, &camera, why) && session_draw(s, &camera, &frame, size, why);
}
