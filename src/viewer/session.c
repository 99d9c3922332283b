#include "viewer/session.h"

#include "cli/progress.h"
#include "cli/text.h"
#include "viewer/camera.h"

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

void session_report(session *s, const char *message) {
    text_complain("%s", message);
    session_say(s, "%s", message);
}

// It starts small, and grows to each frame's size.
static renderer *create_renderer(const session *s, const scene *world, const options *o, failure *why) {
    render_setup setup = variant_setup(o, variant_at(o, 0));
    setup.width = setup.height = 1;
    return render_create(s->device, world, &setup, why);
}

static void take_renderer(session *s, renderer *r) {
    render_destroy(s->renderer);
    s->renderer = r;
    s->has_picture = false;
    s->is_changed = true;
}

void session_free(session *s) {
    take_renderer(s, NULL);
    adaptation_end(&s->adaptation);
    if (s->shot)
        scene_free(&s->shot->scene);
    free(s->shot);
    free(s->name);
}

bool session_load(session *s, const options *given, failure *why) {
    options flags = *given, *o = &flags;
    if (s->adaptation.is_on)
        o->key = NAN;
    session next = {.name = strdup(o->scenes.words[0]), .shot = calloc(1, sizeof *next.shot)};
    if (((next.name && next.shot) || FAIL(why, "out of memory")) &&
        shot_load(next.shot, next.name, o, true, why)) {
        next.renderer = create_renderer(s, &next.shot->scene, o, why);
        if (!next.renderer)
            failure_set(why, "%s: %s", next.name, why->message);
    }
    if (!next.renderer) {
        session_free(&next);
        return false;
    }
    bool is_same_scene = s->name && o->scenes.words[0] == s->name;
    session_free(s);
    s->name = next.name;
    s->shot = next.shot;
    s->renderer = next.renderer;
    s->options = *o;
    s->options.scenes.words = (const char **)&s->name;
    // Without a time, `render` would draw the rest pose.
    if (isnan(o->time) && s->shot->animation != SCENE_NONE)
        s->options.time = 0;
    s->clock = isnan(o->time) ? 0 : o->time;
    s->adaptation = adaptation_begin(s->shot, &s->options);
    if (!is_same_scene)
        camera_start(s);
    return true;
}

bool session_try_load(session *s, const options *o) {
    failure why;
    session_say(s, "Loading %s", o->scenes.words[0]);
    s->show_notice(s->user);
    bool ok = session_load(s, o, &why);
    if (ok)
        session_say(s, "%s", "");
    else
        session_report(s, why.message);
    return ok;
}

void session_open_file(session *s, const char *path) {
    options o = s->options;
    o.scenes.words = &path;
    o.camera = o.animation = o.show_light = NULL;
    o.exposure = o.fov = o.time = o.light_radius = o.sun[0] = o.turn_sun[0] = o.eye[0] = o.target[0] = NAN;
    o.key = NAN;
    o.lamps.count = o.no_shadow.count = o.ground.count = 0;
    if (session_try_load(s, &o))
        s->is_playing = false;
}

void session_try_method(session *s, axis which, uint32_t choice) {
    options o = s->options;
    o.axes[which].values[0] = choice;
    session_say(s, "Building the trees");
    s->show_notice(s->user);
    failure why;
    renderer *r = create_renderer(s, &s->shot->scene, &o, &why);
    if (!r) {
        session_report(s, why.message);
        return;
    }
    take_renderer(s, r);
    s->options = o;
    session_say(s, "%s", "");
}

void session_set_time(session *s, double seconds) {
    s->clock = seconds;
    s->options.time = round(1000 * seconds) / 1000;
    s->is_moving = true;
}

render_frame session_frame(session *s) {
    const options *o = &s->options;
    return shot_frame(s->shot, o, variant_at(o, 0), isnan(o->time) ? 0 : o->time);
}

void session_settle(session *s) {
    render_frame frame = session_frame(s);
    s->is_changed |= adaptation_settle(&s->adaptation, s->shot, &s->options, &frame);
}

bool session_draw(session *s, const render_frame *frame, const uint32_t size[2], failure *why) {
    const render_setup *setup = render_get_setup(s->renderer);
    bool fits = s->has_picture && setup->width == size[0] && setup->height == size[1];
    s->has_picture =
        (fits || render_resize(s->renderer, size[0], size[1], why)) && render_draw(s->renderer, frame, why);
    return s->has_picture;
}
