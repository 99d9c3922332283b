#include "cli/shot.h"

#include "cli/text.h"
#include "scene/reference/reference.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void warn(void *user, const char *message) {
    (void)user;
    text_complain("warning: %s", message);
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

static bool is_named(named_list list, uint32_t index, const char *word) {
    const char *name = *(const char *const *)((const char *)list.items + index * list.stride);
    return name && strcmp(name, word) == 0;
}

// A number in range comes before a name.
static bool find_item(named_list list, const char *word, uint32_t *index, failure *why) {
    char *end;
    long long number = strtoll(word, &end, 10);
    if (end > word && *end == '\0' && number >= 0 && number < list.count) {
        *index = (uint32_t)number;
        return true;
    }
    for (*index = 0; *index < list.count; ++*index)
        if (is_named(list, *index, word))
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
        if (i == first || (is_named(lights, first, word) && is_named(lights, i, word)))
            s->lights[i].casts_shadow = false;
    return true;
}

static dvec3 to_point(const double *v) {
    return (dvec3){v[0], v[1], v[2]};
}

static bool stage_by_flags(shot *s, const options *o, bool animated, failure *why) {
    scene *world = &s->scene;
    stage_options stage = {
        .animation = animated && world->animation_count ? 0 : SCENE_NONE,
        .ground =
            o->ground.count ? o->ground.values[0] == CHOICE_ON : world->light_count == 0 && !world->has_look,
        .sun_azimuth = radians(o->sun[0]),
        .sun_elevation = radians(o->sun[1]),
        .sun_size = radians(o->sun_angle / 2),
        .lamp_size = o->light_radius,
        .camera = SCENE_NONE,
        .eye = to_point(o->eye),
        .target = to_point(o->target),
        .vertical_fov = radians(o->fov),
        .aspect = (double)o->size[0] / o->size[1],
        .turntable = o->turntable > 0,
        .shift = to_point(o->shift),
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
    return ok && scene_stage(world, &stage, &s->view, why);
}

bool shot_load(shot *s, const char *name, const options *o, bool animated, failure *why) {
    if (!load_scene(name, o, &s->scene, NULL, why))
        return false;
    if (stage_by_flags(s, o, animated, why))
        return true;
    scene_free(&s->scene);
    return FAIL(why, "%s: %s", name, why->message);
}

double shot_duration(const shot *s) {
    return s->animation == SCENE_NONE ? s->scene.drive_duration : s->scene.animations[s->animation].duration;
}

render_frame shot_frame(shot *s, const options *o, variant v, double time) {
    scene_pose(&s->scene, s->animation, time);
    render_frame frame = render_default_frame(&s->scene, s->view.camera);
    if (!isnan(o->exposure))
        frame.exposure_ev100 = o->exposure;
    frame.ambient = o->ambient;
    frame.tonemap = (render_tonemap)o->tonemap.values[0];
    frame.shadows = v.choice[AXIS_SHADOWS] == CHOICE_ON;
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
