// Takes the window's events, draws when something has changed, and otherwise sleeps.
#include "viewer/viewer.h"

#include "base/clock.h"
#include "host/device.h"
#include "viewer/camera.h"
#include "viewer/controls.h"
#include "viewer/pace.h"
#include "viewer/readout.h"

#include <stdlib.h>
#include <string.h>

// These are in seconds.
#define REST_BEFORE_SHARPENING 0.15
#define FIGURES_PERIOD 0.25 // Any faster, and the figures cannot be read.
#define RETRY_PERIOD 0.02
#define FIRST_STEP (1.0 / 60) // Of a motion that starts after a sleep.

typedef struct viewer {
    window window;
    gnr_swapchain *swapchain;
    session session;
    controls controls;
    overlay overlay;
    pace pace;
    frame_figures figures;

    double figures_time, motion_time, step_time;
    bool was_moving;
    bool needs_sharpening, needs_showing;
    bool is_sharpening, is_interrupted; // Input interrupts a frame that only sharpens the picture.
} viewer;

static bool show(viewer *v, failure *why) {
    const session *s = &v->session;
    VkExtent2D size = window_size(&v->window);
    overlay_content content;
    readout_write(&v->controls.actions, &v->figures, &content);
    overlay_update(&v->overlay, &content, (int)size.width, (int)size.height, window_scale(&v->window));

    gnr_overlay panels[PANEL_COUNT];
    gnr_present_desc desc = gnr_default_present();
    desc.width = size.width;
    desc.height = size.height;
    desc.renderer = s->has_picture ? s->renderer : NULL;
    desc.overlays = panels;
    for (const panel *p = v->overlay.panels; p < v->overlay.panels + PANEL_COUNT; p++)
        if (p->is_shown)
            panels[desc.overlay_count++] =
                (gnr_overlay){(uint32_t)p->x, (uint32_t)p->y, (uint32_t)p->canvas.width,
                              (uint32_t)p->canvas.height, p->canvas.pixels};
    bool was_shown;
    bool ok = gnr_present(v->swapchain, &desc, &was_shown, why->message);
    v->needs_showing = !was_shown;
    return ok;
}

// A failure that lasts ends the viewer at its next turn.
static void show_notice(void *user) {
    show(user, &(failure){0});
}

static bool keep_answering(void *user) {
    viewer *v = user;
    bool is_open = window_keep_answering(&v->window);
    v->is_interrupted = v->is_sharpening && window_has_input(&v->window);
    return is_open && !v->is_interrupted;
}

// Sharpening raises the resolution first. Its last step refines the sky, and says nothing about the pace.
static bool draw(viewer *v, pace_need need, failure *why) {
    session *s = &v->session;
    if (need != PACE_MOTION)
        session_settle(s);
    int level = pace_choose(&v->pace, need);
    picture_grade grade = need == PACE_SHARPEN && v->pace.level == 0 ? GRADE_REFINED : GRADE_DRAFT;
    frame_figures figures = {.stats = gnr_default_stats(), .sky_quality = session_sky_rays(s, grade)};
    pace_size(&v->pace, level, figures.size);
    s->is_changed = s->is_moving = v->needs_sharpening = false;
    v->needs_showing = true;

    double start = seconds_now();
    v->is_sharpening = need == PACE_SHARPEN;
    v->is_interrupted = false;
    bool is_drawn = session_draw_picture(s, figures.size, grade, why);
    v->is_sharpening = false;
    if (!is_drawn || !gnr_wait_for_device(v->swapchain, why->message) ||
        !gnr_finish(s->renderer, &figures.stats, why->message))
        return false;
    double end = seconds_now();
    if (grade == GRADE_DRAFT)
        pace_record(&v->pace, level, end - start);
    s->is_draft &= figures.stats.sky_rays > 0;
    // The last frame of a motion is drawn again, for its figures.
    v->needs_sharpening = level > 0 || need == PACE_MOTION || s->is_draft;
    v->motion_time = need == PACE_MOTION ? end : v->motion_time;
    if (need != PACE_MOTION || end - v->figures_time > FIGURES_PERIOD) {
        v->figures = figures;
        v->figures_time = end;
    }
    return true;
}

// An interrupted frame leaves the renderer with no picture, so the quickest one takes its place.
static bool draw_or_give_way(viewer *v, pace_need need, failure *why) {
    return draw(v, need, why) || (v->is_interrupted && draw(v, PACE_MOTION, why));
}

// Seconds. A drag does not interrupt a frame, so a slow one waits until the hand lets go. Whatever is
// ready to be shown goes first.
static double until_sharpening(const viewer *v) {
    bool is_slow = (v->pace.level == 0 && v->session.is_draft) ||
                   pace_estimate(&v->pace, pace_choose(&v->pace, PACE_SHARPEN)) > REST_BEFORE_SHARPENING;
    if (!v->needs_sharpening || v->needs_showing || (is_slow && v->controls.drag != DRAG_NONE))
        return INFINITY;
    return v->motion_time + REST_BEFORE_SHARPENING - seconds_now();
}

static double until_work(const viewer *v) {
    if (window_size(&v->window).width == 0)
        return INFINITY;
    if (v->was_moving || v->session.is_changed)
        return 0;
    double seconds = until_sharpening(v);
    if (v->overlay.panels[PANEL_NOTICE].is_shown)
        seconds = fmin(seconds, readout_notice_left(&v->session));
    return v->needs_showing ? fmin(seconds, RETRY_PERIOD) : seconds;
}

static void take_events(viewer *v) {
    session *s = &v->session;
    for (event e; window_take(&v->window, &e); free(e.path)) {
        controls_handle(&v->controls, &e);
        v->needs_showing |= e.kind == EVENT_MOVE ? v->controls.drag != DRAG_NONE : e.kind != EVENT_RELEASE;
        if (e.kind == EVENT_DROP)
            window_set_title(&v->window, s->name);
    }
    double now = seconds_now();
    controls_advance(&v->controls, v->was_moving ? now - v->step_time : FIRST_STEP);
    v->step_time = now;
    v->was_moving = s->is_moving;
    memcpy(v->pace.size, s->settings.size, sizeof v->pace.size);
}

static bool take_turn(viewer *v, failure *why) {
    session *s = &v->session;
    window_wait(&v->window, until_work(v));
    take_events(v);
    if (window_size(&v->window).width == 0 || glfwWindowShouldClose(v->window.handle)) {
        v->was_moving = false;
        return true;
    }
    pace_need need = s->is_changed ? PACE_CHANGE : PACE_SHARPEN;
    if ((s->is_moving || s->is_changed || until_sharpening(v) <= 0) &&
        !draw_or_give_way(v, s->is_moving ? PACE_MOTION : need, why)) {
        // Closing the window calls the frame off.
        if (glfwWindowShouldClose(v->window.handle))
            return true;
        // Once there has been a picture, the user can undo what stopped it.
        if (!v->figures.size[0])
            return FAIL(why, "%s: %s", s->name, why->message);
        if (strcmp(s->notice.message, why->message) != 0 || readout_notice_left(s) <= 0)
            session_report(s, why->message);
        s->is_playing = false;
    }
    bool notice_ended = v->overlay.panels[PANEL_NOTICE].is_shown && readout_notice_left(s) <= 0;
    return !(v->needs_showing || notice_ended) || show(v, why);
}

static bool open_window(viewer *v, failure *why) {
    const session *s = &v->session;
    if (!window_open(&v->window, s->settings.size[0], s->settings.size[1], why))
        return false;
    window_set_title(&v->window, s->name);
    gnr_swapchain_desc desc = window_describe_swapchain(&v->window);
    v->swapchain = gnr_create_swapchain(s->device, &desc, why->message);
    return v->swapchain != NULL;
}

static bool run(viewer *v, const char *scene_name, const shot_settings *settings, failure *why) {
    session *s = &v->session;
    gnr_device_info device = device_info_of(s->device);
    device_note_unused_gpu(&device);
    if (!session_load(s, scene_name, settings, why) || !open_window(v, why))
        return false;
    camera_start(s);
    session_say(s, device.is_native ? "Drawing" : "Compiling shaders");
    bool ok = show(v, why);
    session_say(s, "%s", "");
    while (ok && !glfwWindowShouldClose(v->window.handle))
        ok = take_turn(v, why);
    return ok;
}

bool viewer_run(const char *scene_name, const char *device_name, const shot_settings *settings,
                viewer_hooks hooks, failure *why) {
    gnr_display_desc display;
    if (!display_open(&display, why))
        return false;
    gnr_device_desc need = device_describe_need(device_name, settings);
    gnr_device *device = device_accept(gnr_open_display_device(&need, &display, why->message), settings, why);
    viewer v = {.session = {.device = device,
                            .is_device_named = device_name && *device_name,
                            .show_notice = show_notice,
                            .keep_answering = keep_answering,
                            .user = &v},
                .controls = {.actions = {.session = &v.session, .window = &v.window, .hooks = hooks},
                             .overlay = &v.overlay}};
    bool ok = v.session.device && run(&v, scene_name, settings, why);
    gnr_destroy_swapchain(v.swapchain);
    session_free(&v.session);
    gnr_close_device(v.session.device);
    window_close(&v.window);
    overlay_free(&v.overlay);
    display_close();
    return ok;
}
