#include "cli/shot.h"

#include "cli/text.h"
#include "scene/reference/reference.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static void warn(void *user, const char *message) {
    (void)user;
    text_complain("warning: %s", message);
}

static void note(void *scene_name, const char *message) {
    text_complain("note: %s: %s", (const char *)scene_name, message);
}

static bool load_file(const char *path, const options *o, scene *out, gltf_report *report, failure *why) {
    gltf_options settings = {.asset_root = o->asset_root, .strict = o->strict, .warn = warn};
    return gltf_load(path, &settings, out, report, why);
}

static bool build_reference(const reference_scene *reference, const options *o, scene *out, failure *why) {
    scene model = {0};
    if (reference->model_path) {
        if (!o->models)
            return FAIL(why, "%s needs --models DIR, a folder that holds %s", reference->name,
                        reference->model_path);
        char path[PATH_MAX + 1];
        snprintf(path, sizeof path, "%s/%s", o->models, reference->model_path);
        if (!load_file(path, o, &model, NULL, why))
            return false;
    }
    reference_options settings = {.model = reference->model_path ? &model : NULL,
                                  .scale = o->town_scale.values[0] ? 10 : 1};
    bool ok = reference->build(out, &settings, why);
    scene_free(&model);
    return ok;
}

static bool fail_unknown_scene(const char *name, failure *why) {
    uint32_t count;
    const reference_scene *references = reference_list(&count);
    suggestion meant = {.typed = name};
    for (uint32_t i = 0; i < count; i++)
        suggestion_consider(&meant, references[i].name);
    if (meant.best)
        return FAIL(why, "%s: no such file or reference scene; did you mean '%s'?", name, meant.best);
    return FAIL(why, "%s: no such file or reference scene; 'gnomon --help' lists those", name);
}

bool load_scene(const char *name, const options *o, scene *out, gltf_report *report, failure *why) {
    *out = (scene){0};
    if (report)
        *report = (gltf_report){0};
    const reference_scene *reference = reference_find(name);
    if (reference)
        return build_reference(reference, o, out, why);
    if (!strpbrk(name, "./") && access(name, F_OK) != 0)
        return fail_unknown_scene(name, why);
    return load_file(name, o, out, report, why);
}

// The cameras, lights or animations of a scene.
typedef struct named_list {
    const char *noun;
    const void *items; // each starts with its name
    uint32_t count;
    size_t stride;
} named_list;

_Static_assert(offsetof(scene_camera, name) + offsetof(scene_light, name) + offsetof(scene_animation, name) ==
                   0,
               "a named_list's items start with their names");

static const char *name_at(named_list list, uint32_t index) {
    return *(const char *const *)((const char *)list.items + index * list.stride);
}

static bool is_named(named_list list, uint32_t index, const char *word,
                     int (*compare)(const char *, const char *)) {
    return name_at(list, index) && compare(name_at(list, index), word) == 0;
}

// A number in range comes before a name, and an exact name before one in another letter case.
static bool find_item(named_list list, const char *word, uint32_t *index, failure *why) {
    char *end;
    long long number = strtoll(word, &end, 10);
    if (end > word && *end == '\0' && number >= 0 && number < list.count) {
        *index = (uint32_t)number;
        return true;
    }
    for (int pass = 0; pass < 2; pass++)
        for (*index = 0; *index < list.count; ++*index)
            if (is_named(list, *index, word, pass ? strcasecmp : strcmp))
                return true;
    if (list.count == 0)
        return FAIL(why, "no %s '%s': the scene has none", list.noun, word);
    return FAIL(why, "no %s '%s': the scene has %u, numbered from 0, which 'gnomon info' lists", list.noun,
                word, list.count);
}

// A name stands for every light that has it, as the copies of one lamp do.
static bool free_from_shadow(scene *s, const char *word, failure *why) {
    named_list lights = {"light", s->lights, s->light_count, sizeof *s->lights};
    uint32_t first;
    if (!find_item(lights, word, &first, why))
        return false;
    for (uint32_t i = first; i < s->light_count; i++)
        if (i == first || (is_named(lights, first, word, strcasecmp) &&
                           is_named(lights, i, name_at(lights, first), strcmp)))
            s->lights[i].casts_shadow = false;
    return true;
}

static dvec3 to_point(const double *v) {
    return (dvec3){v[0], v[1], v[2]};
}

static bool is_aimed(const options *o) {
    return !isnan(o->eye[0]) && !isnan(o->target[0]);
}

static stage_ground ground_of(const scene *s, const options *o) {
    if (o->ground.count)
        return o->ground.values[0] == CHOICE_ON ? STAGE_GROUND_ON : STAGE_GROUND_OFF;
    return lights_first_shining(s) == SCENE_NONE && !s->has_look ? STAGE_GROUND_UNLESS_FLOORED
                                                                 : STAGE_GROUND_OFF;
}

// Comes after the stage, which may add the sun.
static bool find_shown_light(shot *s, const options *o, failure *why) {
    named_list lights = {"light", s->scene.lights, s->scene.light_count, sizeof *s->scene.lights};
    if (o->show_light)
        return find_item(lights, o->show_light, &s->shown_light, why);
    uint32_t shining = lights_first_shining(&s->scene);
    s->shown_light = shining < s->view.sun.light ? shining : s->view.sun.light;
    return true;
}

static bool stage_by_flags(shot *s, const char *name, const options *o, bool animated, failure *why) {
    scene *world = &s->scene;
    stage_options stage = {
        .animation = animated && world->animation_count ? 0 : SCENE_NONE,
        .ground = ground_of(world, o),
        .sun = {o->sun[0], o->sun[1]},
        .turn = {o->turn_sun[0], o->turn_sun[1]},
        .sun_size = radians(o->sun_angle / 2),
        .lamp_size = o->light_radius,
        .key = o->key,
        .camera = SCENE_NONE,
        .eye = to_point(o->eye),
        .target = to_point(o->target),
        .vertical_fov = radians(o->fov),
        .aspect = (double)o->size[0] / o->size[1],
        .turntable = o->turntable > 0,
        .shift = to_point(o->shift),
        .listener = {note, (void *)name},
    };
    named_list cameras = {"camera", world->cameras, world->camera_count, sizeof *world->cameras};
    named_list animations = {"animation", world->animations, world->animation_count,
                             sizeof *world->animations};
    bool ok = (!o->camera || find_item(cameras, o->camera, &stage.camera, why)) &&
              (!o->animation || find_item(animations, o->animation, &stage.animation, why));
    for (uint32_t i = 0; ok && i < o->lamps.count; i++)
        ok = stage_add_lamp(world, o->lamps.lamps[i], why);
    for (uint32_t i = 0; ok && i < o->no_shadow.count; i++)
        ok = free_from_shadow(world, o->no_shadow.words[i], why);
    s->animation = stage.animation;
    s->own_camera_count = world->camera_count;
    return ok && scene_stage(world, &stage, &s->view, why) && find_shown_light(s, o, why);
}

bool shot_load(shot *s, const char *name, const options *o, bool animated, failure *why) {
    *s = (shot){0};
    gltf_report report;
    if (!load_scene(name, o, &s->scene, &report, why))
        return false;
    const char *why_empty = report.why_empty;
    gltf_report_free(&report);
    if (why_empty)
        failure_set(why, "nothing to draw: %s", why_empty);
    else if (stage_by_flags(s, name, o, animated, why))
        return true;
    scene_free(&s->scene);
    return FAIL(why, "%s: %s", name, why->message);
}

double shot_duration(const shot *s) {
    return s->animation == SCENE_NONE ? s->scene.drive_duration : s->scene.animations[s->animation].duration;
}

double shot_radius(const shot *s) {
    return dbox_diagonal(s->view.bounds) / 2;
}

// The flags alone place this camera, so the viewer moves it by changing them and `render` draws the same.
static void aim_camera(const shot *s, const options *o, render_frame *frame) {
    dvec3 eye = to_point(o->eye), target = to_point(o->target);
    affine axes = affine_look_at(eye, target);
    frame->world_from_camera = affine_from_columns(affine_column(&axes, 0), affine_column(&axes, 1),
                                                   affine_column(&axes, 2), dvec3_add(eye, s->scene.origin));
    frame->camera = (scene_camera){.vertical_fov = radians(45),
                                   .near = 1e-3 * fmin(shot_radius(s), dvec3_length(dvec3_sub(eye, target)))};
}

static float linear_from_srgb(uint8_t byte) {
    double value = byte / 255.0;
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

render_frame shot_frame(shot *s, const options *o, variant v, double time) {
    static const render_shadows shadows[] = {[CHOICE_ON] = RENDER_SHADOWS_RAYS,
                                             [CHOICE_OFF] = RENDER_SHADOWS_OFF,
                                             [CHOICE_CASCADES] = RENDER_SHADOWS_CASCADES};
    sun_mount_pose(&s->view.sun, &s->scene, (bearing){o->turn_sun[0], o->turn_sun[1]}, s->animation, time);
    render_frame frame = render_default_frame(&s->scene, s->view.camera);
    if (is_aimed(o))
        aim_camera(s, o, &frame);
    frame.camera = stage_lens(frame.camera, radians(o->fov));
    if (!isnan(o->exposure))
        frame.exposure_ev100 = o->exposure;
    frame.ambient = o->ambient;
    frame.tonemap = (render_tonemap)o->tonemap.values[0];
    frame.shadows = shadows[v.choice[AXIS_SHADOWS]];
    frame.penumbra_rays = o->penumbra_rays;
    frame.show = (render_show)o->show.values[0];
    frame.shown_light = s->shown_light;
    frame.background = o->background.kind;
    for (int i = 0; i < 3; i++)
        frame.background_color[i] = linear_from_srgb(o->background.color[i]);
    return frame;
}

uint32_t variant_count(const options *o) {
    uint32_t count = 1;
    for (int a = 0; a < AXIS_COUNT; a++)
        count *= o->axes[a].count;
    return count;
}

variant variant_at(const options *o, uint32_t index) {
    variant v;
    for (int a = AXIS_COUNT - 1; a >= 0; a--) {
        v.choice[a] = o->axes[a].values[index % o->axes[a].count];
        index /= o->axes[a].count;
    }
    return v;
}

render_setup variant_setup(const options *o, variant v) {
    render_setup setup = render_default_setup();
    setup.width = o->size[0];
    setup.height = o->size[1];
    setup.samples = v.choice[AXIS_SAMPLES] ? 4 : 1;
    setup.tracer = (render_tracer)v.choice[AXIS_TRACER];
    setup.visibility = (render_visibility)v.choice[AXIS_VISIBILITY];
    setup.light_lists = v.choice[AXIS_LIGHT_LISTS] == CHOICE_ON;
    setup.culling = v.choice[AXIS_CULLING] == CHOICE_ON;
    return setup;
}
