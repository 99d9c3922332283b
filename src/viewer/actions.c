#include "viewer/actions.h"

#include "cli/flags.h"
#include "cli/image.h"
#include "cli/naming.h"
#include "cli/recite.h"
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
    if (shot_duration(s->shot) <= 0)
        session_say(s, "Nothing in this scene moves");
    return shot_duration(s->shot) > 0;
}

static void play(action_context *c, int step) {
    (void)step;
    c->session->is_playing = !c->session->is_playing && check_motion(c->session);
}

static void step_time(action_context *c, int step) {
    session *s = c->session;
    s->is_playing = false;
    if (check_motion(s))
        session_set_time(s, fmin(fmax(s->clock + step * STEP_SECONDS, 0), shot_duration(s->shot)));
}

// The ground lies under the whole of one animation, so the scene is staged again.
static void next_animation(action_context *c, int step) {
    session *s = c->session;
    if (s->shot->scene.animation_count < 2) {
        session_say(s, "The scene has no other animation");
        return;
    }
    char number[sizeof s->animation];
    snprintf(number, sizeof number, "%u", cycled(s->shot->animation, step, s->shot->scene.animation_count));
    options o = s->options;
    o.animation = number;
    o.time = 0;
    if (!session_try_load(s, &o))
        return;
    s->options.animation = memcpy(s->animation, number, sizeof number);
    const char *name = s->shot->scene.animations[s->shot->animation].name;
    session_say(s, "Animation %s%s%s", number, name ? ": " : "", name ? name : "");
}

static void cycle_choice(session *s, const char *flag_name, choices *field, int step) {
    const flag *f = flag_named(flag_name);
    char word[32];
    field->values[0] = cycled(field->values[0], step, flag_word_count(f));
    flag_word(f, field->values[0], word, sizeof word);
    session_say(s, "--%s %s", flag_name, word);
    s->is_changed = true;
}

// Cascades come right after rays, to be compared with them.
static void next_shadows(action_context *c, int step) {
    cycle_choice(c->session, "shadows", &c->session->options.axes[AXIS_SHADOWS], -step);
}

static void next_output(action_context *c, int step) {
    session *s = c->session;
    cycle_choice(s, "show", &s->options.show, step);
    snprintf(s->shown_light, sizeof s->shown_light, "%u", s->shot->shown_light);
    s->options.show_light = s->options.show.values[0] == RENDER_SHOW_LIGHT ? s->shown_light : NULL;
}

static void next_light(action_context *c, int step) {
    session *s = c->session;
    uint32_t *light = &s->shot->shown_light;
    if (s->options.show.values[0] == RENDER_SHOW_LIGHT)
        *light = cycled(*light, step, s->shot->scene.light_count);
    s->options.show.values[0] = RENDER_SHOW_LIGHT - 1;
    next_output(c, 1);
    const char *name = s->shot->scene.lights[*light].name;
    session_say(s, "Light %u%s%s", *light, name ? ": " : "", name ? name : "");
}

// Sizes go by 1, 2, 5, 10 and so on up to the flag's limit, after none and the least, which for a sun is the
// real one's. A step never goes the other way, wherever it starts.
static double next_size(double size, int step, bool suns) {
    double most = flag_named(suns ? "sun-angle" : "light-radius")->most, below = 0, rung = suns ? 0.53 : 0.02;
    for (int place = suns ? 6 : 2; rung < most && (step > 0 ? rung <= size : rung < size); place++) {
        int decade = place / 3;
        below = rung;
        rung = fmin((double[]){1, 2, 5}[place % 3] * pow(10, decade) / 100, most);
    }
    return step > 0 ? rung : below;
}

// In its flag's units.
static double light_size(const scene_light *light) {
    return light->kind == SCENE_LIGHT_SUN ? 2 * light->size / radians(1) : light->size;
}

// Returns whether the scene has any light of the kind.
static bool resize_lights(session *s, bool suns, int step) {
    scene *world = &s->shot->scene;
    double *flag_value = suns ? &s->options.sun_angle : &s->options.light_radius;
    // Without the flag, lights have sizes of their own, and the step starts from the one furthest ahead.
    double own = NAN;
    for (const scene_light *light = world->lights; light < world->lights + world->light_count; light++)
        if ((light->kind == SCENE_LIGHT_SUN) == suns)
            own = step > 0 ? fmax(own, light_size(light)) : fmin(own, light_size(light));
    if (isnan(own))
        return false;
    *flag_value = next_size(isnan(*flag_value) ? own * (1 + step * 1e-6) : *flag_value, step, suns);
    for (scene_light *light = world->lights; light < world->lights + world->light_count; light++)
        if ((light->kind == SCENE_LIGHT_SUN) == suns)
            light->size = (float)(suns ? radians(*flag_value / 2) : *flag_value);
    session_say(s, "--%s %g", suns ? "sun-angle" : "light-radius", *flag_value);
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

static void expose(action_context *c, int step) {
    session *s = c->session;
    double stops = round(2 * session_frame(s).exposure_ev100 - step) / 2;
    s->options.exposure = fmin(fmax(stops, flag_named("exposure")->least), flag_named("exposure")->most);
    session_say(s, "--exposure %g", s->options.exposure);
    s->is_changed = true;
}

static void next_tracer(action_context *c, int step) {
    session *s = c->session;
    const render_device_info *device = render_describe_device(s->device);
    const bool offered[] = {[RENDER_TRACER_BEAM] = true,
                            [RENDER_TRACER_QUERY] = device->has_query,
                            [RENDER_TRACER_PIPELINE] = device->has_pipeline};
    uint32_t now = render_get_setup(s->renderer)->tracer, next = now;
    do
        next = cycled(next, step, sizeof offered / sizeof *offered);
    while (!offered[next]);
    if (next == now)
        session_say(s, "This device has only the beam tracer");
    else
        session_try_method(s, AXIS_TRACER, next);
}

static void next_visibility(action_context *c, int step) {
    (void)step;
    bool is_traced = render_get_setup(c->session->renderer)->visibility == RENDER_VISIBILITY_TRACED;
    session_try_method(c->session, AXIS_VISIBILITY,
                       is_traced ? RENDER_VISIBILITY_RASTER : RENDER_VISIBILITY_TRACED);
}

// A frame can take a CPU many seconds, so the one in the window serves if it is the very picture.
static bool draw_in_full(session *s, failure *why) {
    const render_setup *setup = render_get_setup(s->renderer);
    const uint32_t *size = s->options.size;
    if (s->has_picture && !s->is_changed && !s->is_moving && setup->width == size[0] &&
        setup->height == size[1] && setup->visibility == RENDER_VISIBILITY_TRACED)
        return true;
    session_say(s, "Saving");
    s->show_notice(s->user);
    render_frame frame = session_frame(s);
    frame.forgets_culling = true;
    return session_draw(s, &frame, size, why);
}

static void save_screenshot(action_context *c, int step) {
    (void)step;
    session *s = c->session;
    const uint32_t *size = s->options.size;
    camera_advance(s, INFINITY);
    session_settle(s);
    scene_image picture = {size[0], size[1], malloc(4 * (size_t)size[0] * size[1])};
    char path[PATH_MAX];
    failure why;
    if ((picture.pixels || FAIL(&why, "out of memory")) && naming_screenshot(&s->options, path, &why) &&
        draw_in_full(s, &why) && render_read(s->renderer, picture.pixels, &why) &&
        image_write(path, &picture, &why))
        failure_set(&why, "wrote %s", path);
    session_report(s, why.message);
    free(picture.pixels);
}

static void print_command(action_context *c, int step) {
    (void)step;
    camera_advance(c->session, INFINITY);
    session_settle(c->session);
    char *line = recite_render_command(&c->session->options);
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
        c->hides_keys = !c->hides_keys && !c->hides_overlay;
    c->hides_overlay = step > 0 && !c->hides_overlay;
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
     GLFW_MOD_SHIFT,
     false},
    {"B", "Rays, cascades, off", next_shadows, .keys = {GLFW_KEY_B}},
    {"T", "Tracer", next_tracer, .keys = {GLFW_KEY_T}},
    {"V", "Traced or raster", next_visibility, .keys = {GLFW_KEY_V}},
    {"O", "Other outputs", next_output, .keys = {GLFW_KEY_O}},
    {", .", "One light's shadow", next_light, {GLFW_KEY_COMMA, GLFW_KEY_PERIOD}, .repeats = true},
    {"- =", "Exposure", expose, {GLFW_KEY_MINUS, GLFW_KEY_EQUAL}, .repeats = true},
    {"", "", .act = NULL},
    {"Space", "Play, pause", play, .keys = {GLFW_KEY_SPACE}},
    {"Left Right", "Step in time", step_time, {GLFW_KEY_LEFT, GLFW_KEY_RIGHT}, .repeats = true},
    {"N", "Next animation", next_animation, .keys = {GLFW_KEY_N}},
    {"", "", .act = NULL},
    {"X", "Save a screenshot", save_screenshot, .keys = {GLFW_KEY_X}},
    {"P", "Print the command", print_command, .keys = {GLFW_KEY_P}},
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
