#include "viewer/actions.h"

#include "host/choices.h"
#include "host/device.h"
#include "host/sunlight.h"
#include "viewer/camera.h"

#include <stdio.h>
#include <stdlib.h>

#define STEP_SECONDS (1.0 / 30)

static uint32_t cycled(uint32_t value, int step, uint32_t count) {
    return (value + (step < 0 ? count - 1 : 1)) % count;
}

static void frame_model(action_context *c, int step) {
    (void)step;
    camera_frame_model(c->session);
}

static void next_camera(action_context *c, int step) {
    (void)step;
    camera_next(c->session);
}

static bool check_motion(session *s) {
    if (s->shot.staging.seconds <= 0)
        session_say(s, "Nothing in this scene moves");
    return s->shot.staging.seconds > 0;
}

static void play(action_context *c, int step) {
    (void)step;
    c->session->is_playing = !c->session->is_playing && check_motion(c->session);
}

static void step_time(action_context *c, int step) {
    session *s = c->session;
    s->is_playing = false;
    if (check_motion(s))
        session_set_time(s, fmin(fmax(s->clock + step * STEP_SECONDS, 0), s->shot.staging.seconds));
}

static bool check_place(session *s) {
    if (!sunlight_is_timed(&s->settings))
        session_say(s, "Start with --place LAT,LON and --at TIME to set the sun by the clock");
    return sunlight_is_timed(&s->settings);
}

// It takes the sun back from wherever it was dragged to.
static void set_clock(session *s, moment when) {
    int year = date_from_days(day_of_reading(when.time + when.offset)).year;
    if (year < GNR_FIRST_YEAR || year > GNR_LAST_YEAR) {
        session_say(s, "The sun is known from %d to %d", GNR_FIRST_YEAR, GNR_LAST_YEAR);
        return;
    }
    s->settings.when = when;
    s->settings.turn_sun[0] = s->settings.turn_sun[1] = NAN;
    session_say(s, "--at %s", moment_text(when).text);
    s->is_moving = true;
}

static void step_clock(session *s, time_step size, int step) {
    if (check_place(s))
        set_clock(s, times_step(s->settings.when, size, step, s->settings.zone));
}

static void step_hour(action_context *c, int step) {
    step_clock(c->session, (time_step){.seconds = 3600}, step);
}

static void step_minutes(action_context *c, int step) {
    step_clock(c->session, (time_step){.seconds = 300}, step);
}

static void step_day(action_context *c, int step) {
    step_clock(c->session, (time_step){.days = 1}, step);
}

static void step_month(action_context *c, int step) {
    step_clock(c->session, (time_step){.months = 1}, step);
}

static void next_listed_time(action_context *c, int step) {
    const time_list *times = &c->session->settings.times;
    if (!check_place(c->session))
        return;
    c->listed_time = cycled(c->listed_time, step, times->count);
    set_clock(c->session, times->moments[c->listed_time]);
}

static gnr_scene_info count_contents(const session *s) {
    gnr_scene_info info = gnr_default_scene_info();
    gnr_get_scene_info(s->shot.scene, &info, NULL);
    return info;
}

static gnr_light_desc light_at(const session *s, uint32_t index) {
    gnr_light_desc light = gnr_default_light();
    gnr_get_light(s->shot.scene, index, &light, NULL);
    return light;
}

// The ground lies under the whole of one animation, so the scene is staged again.
static void next_animation(action_context *c, int step) {
    session *s = c->session;
    uint32_t count = count_contents(s).animation_count;
    if (count < 2) {
        session_say(s, "The scene has no other animation");
        return;
    }
    shot_settings next = s->settings;
    next.animation = select_number(cycled(s->shot.animation, step, count));
    next.time = 0;
    gnr_animation_info animation = gnr_default_animation_info();
    if (session_try_load(s, s->name, &next) &&
        gnr_get_animation(s->shot.scene, s->shot.animation, &animation, NULL))
        session_say_named(s, "Animation", s->shot.animation, animation.name);
}

// A change of device would upload the scene again to a driver that is many times slower, so a key only says
// how to get there.
static bool device_serves(session *s, const shot_settings *settings) {
    const char *flag = device_info_of(s->device).is_native ? device_vulkan_flag(settings) : NULL;
    if (flag)
        session_say(s, "The CPU device cannot do that; start with %s for a Vulkan device", flag);
    return !flag;
}

// Cascades come right after rays, to be compared with them.
static void next_shadows(session *s) {
    s->settings.shadows = (gnr_shadows)choice_step(&shadows_choice, s->settings.shadows, -1);
    bool skips = !device_serves(s, &s->settings);
    if (skips)
        s->settings.shadows = (gnr_shadows)choice_step(&shadows_choice, s->settings.shadows, -1);
    session_say(s, "--shadows %s%s", choice_name(&shadows_choice, s->settings.shadows).text,
                skips ? " (cascades need a Vulkan device)" : "");
    s->is_changed = true;
}

static void toggle_sky_shadows(action_context *c) {
    session *s = c->session;
    uint32_t restored = c->put_aside_sky_rays ? c->put_aside_sky_rays : GNR_STILL_SKY_RAYS;
    c->put_aside_sky_rays = s->settings.sky_rays;
    s->settings.sky_rays = s->settings.sky_rays ? 0 : restored;
    session_say(s, "--sky-rays %u", s->settings.sky_rays);
    s->is_changed = true;
}

static void switch_shadows(action_context *c, int step) {
    if (step < 0)
        next_shadows(c->session);
    else
        toggle_sky_shadows(c);
}

static void show_output(session *s, gnr_output output) {
    s->settings.shown = (shown_list){1, {{output, FILE_UNSAID}}};
    bool names_light = output == GNR_OUTPUT_LIGHT && s->shot.shown_light != GNR_NONE;
    s->settings.shown_light = names_light ? select_number(s->shot.shown_light) : (selector){0};
    s->is_changed = true;
}

static void next_output(action_context *c, int step) {
    session *s = c->session;
    show_output(s, (gnr_output)choice_step(&output_choice, session_output(s), step));
    bool skips = !device_serves(s, &s->settings);
    if (skips)
        show_output(s, (gnr_output)choice_step(&output_choice, session_output(s), step));
    session_say(s, "--show %s%s", choice_name(&output_choice, session_output(s)).text,
                skips ? " (cost needs a Vulkan device)" : "");
}

static void next_light(action_context *c, int step) {
    session *s = c->session;
    uint32_t *light = &s->shot.shown_light;
    if (*light == GNR_NONE) {
        session_say(s, "The scene has no light but the sky");
        return;
    }
    if (session_output(s) == GNR_OUTPUT_LIGHT)
        *light = cycled(*light, step, count_contents(s).light_count);
    show_output(s, GNR_OUTPUT_LIGHT);
    session_say_named(s, "Light", *light, light_at(s, *light).name);
}

// Sizes go by 1, 2, 5, 10 and so on up to the setting's limit, after none and the least, which for a sun is
// the real one's. A step never goes the other way, wherever it starts.
static double next_size(double size, int step, bool suns) {
    double most = suns ? WIDEST_SUN_ANGLE : FARTHEST, below = 0, rung = suns ? 0.53 : 0.02;
    for (int place = suns ? 6 : 2; rung < most && (step > 0 ? rung <= size : rung < size); place++) {
        int decade = place / 3;
        below = rung;
        rung = fmin((double[]){1, 2, 5}[place % 3] * pow(10, decade) / 100, most);
    }
    return step > 0 ? rung : below;
}

// In its setting's units.
static double light_size(const gnr_light_desc *light) {
    return light->kind == GNR_LIGHT_SUN ? 2 * light->radius / radians(1) : light->radius;
}

// Returns whether the scene has any light of the kind.
static bool resize_lights(session *s, bool suns, int step) {
    uint32_t count = count_contents(s).light_count;
    double *size = suns ? &s->settings.sun_angle : &s->settings.light_radius;
    // Without the setting, lights have sizes of their own, and the step starts from the one furthest ahead.
    double own = NAN;
    for (uint32_t i = 0; i < count; i++) {
        gnr_light_desc light = light_at(s, i);
        if ((light.kind == GNR_LIGHT_SUN) == suns)
            own = step > 0 ? fmax(own, light_size(&light)) : fmin(own, light_size(&light));
    }
    if (isnan(own))
        return false;
    *size = next_size(isnan(*size) ? own * (1 + step * 1e-6) : *size, step, suns);
    session_say(s, "--%s %g", suns ? "sun-angle" : "light-radius", *size);
    for (uint32_t i = 0; i < count; i++) {
        gnr_light_desc light = light_at(s, i);
        light.radius = (float)(suns ? radians(*size / 2) : *size);
        if ((light.kind == GNR_LIGHT_SUN) == suns)
            gnr_set_light(s->shot.scene, i, &light, s->notice.message);
    }
    s->is_changed = true;
    return true;
}

static void soften_lamps(action_context *c, int step) {
    if (!resize_lights(c->session, false, step))
        session_say(c->session, "The scene has no lamp");
}

static void soften_sun(action_context *c, int step) {
    if (!resize_lights(c->session, true, step))
        soften_lamps(c, step);
}

static void brighten(action_context *c, int step) {
    session *s = c->session;
    double stops = round(2 * s->settings.brighten + step) / 2;
    s->settings.brighten = fmin(fmax(stops, -GNR_MAX_BRIGHTEN), GNR_MAX_BRIGHTEN) + 0.0;
    session_say(s, "--brighten %g", s->settings.brighten);
    s->is_changed = true;
}

static void next_tracer(action_context *c, int step) {
    session *s = c->session;
    gnr_device_info device = device_info_of(s->device);
    const bool offered[] = {[GNR_TRACER_BEAM] = true,
                            [GNR_TRACER_QUERY] = device.has_query,
                            [GNR_TRACER_PIPELINE] = device.has_pipeline,
                            [GNR_TRACER_EMBREE] = false};
    shot_settings next = s->settings;
    next.tracer = session_method(s).tracer;
    do
        next.tracer = (gnr_tracer)choice_step(&tracer_choice, next.tracer, step);
    while (!offered[next.tracer]);
    if (next.tracer == session_method(s).tracer)
        session_say(s, "This device has only the beam tracer");
    else if (device_serves(s, &next))
        session_try_method(s, &next);
}

static void next_visibility(action_context *c, int step) {
    (void)step;
    shot_settings next = c->session->settings;
    bool is_traced = session_method(c->session).visibility == GNR_VISIBILITY_TRACED;
    next.visibility = is_traced ? GNR_VISIBILITY_RASTER : GNR_VISIBILITY_TRACED;
    if (device_serves(c->session, &next))
        session_try_method(c->session, &next);
}

// A frame can take a CPU many seconds, so the one in the window serves if it is the very picture.
static bool draw_in_full(session *s, failure *why) {
    gnr_renderer_desc now = session_method(s);
    const uint32_t *size = s->settings.size;
    if (s->has_picture && !s->is_draft && !s->is_changed && !s->is_moving && now.width == size[0] &&
        now.height == size[1] && now.visibility == GNR_VISIBILITY_TRACED)
        return true;
    session_say(s, "Saving");
    s->show_notice(s->user);
    return session_draw_picture(s, size, GRADE_EXACT, why);
}

static bool write_picture(action_context *c, const char *path, failure *why) {
    session *s = c->session;
    const uint32_t *size = s->settings.size;
    size_t bytes = 4 * (size_t)size[0] * size[1];
    void *pixels = malloc(bytes);
    bool ok = (pixels || FAIL(why, "out of memory")) && draw_in_full(s, why) &&
              gnr_read(s->renderer, session_output(s), GNR_FORMAT_SRGB8, pixels, bytes, why->message);
    c->hooks.hold_interrupts();
    ok = ok && gnr_write_image(path, size[0], size[1], GNR_FORMAT_SRGB8, pixels, why->message);
    c->hooks.release_interrupts();
    free(pixels);
    return ok;
}

static void save_screenshot(action_context *c, int step) {
    (void)step;
    session *s = c->session;
    camera_advance(s, INFINITY);
    session_settle(s);
    char path[PATH_MAX];
    failure why;
    if (c->hooks.name_screenshot(c->hooks.user, s->name, &s->settings, path, &why) &&
        write_picture(c, path, &why))
        failure_set(&why, "wrote %s", path);
    session_report(s, why.message);
}

static void print_command(action_context *c, int step) {
    (void)step;
    camera_advance(c->session, INFINITY);
    session_settle(c->session);
    shot_settings settings = session_recited_settings(c->session);
    char *line = c->hooks.write_command(c->hooks.user, c->session->name, &settings);
    if (!line) {
        session_report(c->session, "out of memory");
        return;
    }
    puts(line);
    fflush(stdout);
    glfwSetClipboardString(c->window->handle, line);
    session_say(c->session, "Copied: %s", line);
    free(line);
}

static void toggle_full_screen(action_context *c, int step) {
    (void)step;
    window_toggle_full_screen(c->window);
}

static void toggle_panels(action_context *c, int step) {
    if (step < 0)
        c->shows_keys = !c->shows_keys || c->hides_overlay;
    c->hides_overlay = step > 0 && !c->hides_overlay;
}

// A narrow window has no room for both, so the figures put the keys away.
static void toggle_figures(action_context *c, int step) {
    (void)step;
    c->shows_figures = !c->shows_figures || c->hides_overlay;
    c->shows_keys &= !c->shows_figures;
    c->hides_overlay = false;
}

static void quit(action_context *c, int step) {
    (void)step;
    glfwSetWindowShouldClose(c->window->handle, GLFW_TRUE);
}

const binding bindings[] = {
    {"Drag", "Orbit", .act = NULL},
    {"Shift drag", "Pan", .act = NULL},
    {"Wheel", "Zoom", .act = NULL},
    {"Double click", "Go there", .act = NULL},
    {"Right drag", "Look around", .act = NULL},
    {"W A S D Q E", "Fly", .act = NULL},
    {"F", "Frame the model", frame_model, .keys = {GLFW_KEY_F}},
    {"C", "Next camera", next_camera, .keys = {GLFW_KEY_C}},
    {"", "", .act = NULL},
    {"Ctrl drag", "Move the sun", .act = NULL},
    {"[ ]", "Softness of the sun", soften_sun, .keys = {GLFW_KEY_LEFT_BRACKET, GLFW_KEY_RIGHT_BRACKET}},
    {"{ }",
     "Softness of lamps",
     soften_lamps,
     {GLFW_KEY_LEFT_BRACKET, GLFW_KEY_RIGHT_BRACKET},
     .modifiers = GLFW_MOD_SHIFT},
    {"B K", "Shadows, sky shadows", switch_shadows, .keys = {GLFW_KEY_B, GLFW_KEY_K}},
    {"T", "Tracer", next_tracer, .keys = {GLFW_KEY_T}},
    {"V", "Traced or raster", next_visibility, .keys = {GLFW_KEY_V}},
    {"O", "Other outputs", next_output, .keys = {GLFW_KEY_O}},
    {", .", "One light's shadow", next_light, {GLFW_KEY_COMMA, GLFW_KEY_PERIOD}, .repeats = true},
    {"- =", "Darker, brighter", brighten, {GLFW_KEY_MINUS, GLFW_KEY_EQUAL}, .repeats = true},
    {"", "", .act = NULL},
    {"Space", "Play, pause", play, .keys = {GLFW_KEY_SPACE}},
    {"Left Right", "Step in time", step_time, {GLFW_KEY_LEFT, GLFW_KEY_RIGHT}, .repeats = true},
    {"N", "Next animation", next_animation, .keys = {GLFW_KEY_N}},
    {"Down Up", "Hour", step_hour, {GLFW_KEY_DOWN, GLFW_KEY_UP}, 0, true, true},
    {"Shift Down Up", "Five minutes", step_minutes, {GLFW_KEY_DOWN, GLFW_KEY_UP}, GLFW_MOD_SHIFT, true, true},
    {"PgDn PgUp", "Day", step_day, {GLFW_KEY_PAGE_DOWN, GLFW_KEY_PAGE_UP}, 0, true, true},
    {"Shift PgDn PgUp",
     "Month",
     step_month,
     {GLFW_KEY_PAGE_DOWN, GLFW_KEY_PAGE_UP},
     GLFW_MOD_SHIFT,
     true,
     true},
    {"L", "Next time of --at", next_listed_time, {GLFW_KEY_L}, 0, true, true},
    {"", "", .act = NULL},
    {"X", "Save a screenshot", save_screenshot, .keys = {GLFW_KEY_X}},
    {"P", "Print the command", print_command, .keys = {GLFW_KEY_P}},
    {"I", "Timings", toggle_figures, .keys = {GLFW_KEY_I}},
    {"H Tab", "Hide keys, hide all", toggle_panels, .keys = {GLFW_KEY_H, GLFW_KEY_TAB}},
    {"F11", "Full screen", toggle_full_screen, .keys = {GLFW_KEY_F11}},
    {"Esc", "Quit", quit, .keys = {GLFW_KEY_ESCAPE}},
    {0},
};

void actions_press(action_context *c, const event *e) {
    // Alt-Tab and its kin are the desktop's.
    if (e->modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER | GLFW_MOD_CONTROL))
        return;
    const binding *chosen = NULL;
    for (const binding *b = bindings; b->input; b++)
        if (b->act && (e->code == b->keys[0] || (b->keys[1] && e->code == b->keys[1])) &&
            (e->modifiers & b->modifiers) == b->modifiers)
            chosen = b;
    if (chosen && (e->kind == EVENT_PRESS || chosen->repeats))
        chosen->act(c, chosen->keys[1] && e->code == chosen->keys[0] ? -1 : 1);
}
