#include "host/shot.h"

#include "base/linear.h"
#include "base/srgb.h"
#include "host/suggestion.h"
#include "host/sunlight.h"
#include "host/terminal.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static void print_message(void *user, bool is_warning, const char *message) {
    (void)user;
    terminal_complain("%s: %s", is_warning ? "warning" : "note", message);
}

const shot_listener shot_printer = {print_message, NULL};

static void warn(void *user, const char *message) {
    const shot_listener *listener = user ? user : &shot_printer;
    listener->hear(listener->user, true, message);
}

typedef struct note_taker {
    shot_listener listener;
    const char *scene_name;
} note_taker;

static void note(void *user, const char *message) {
    const note_taker *taker = user;
    char line[2 * GNR_ERROR_SIZE];
    snprintf(line, sizeof line, "%s: %s", taker->scene_name, message);
    taker->listener.hear(taker->listener.user, false, line);
}

const char *shot_find_reference(const char *name) {
    const char *reference;
    for (uint32_t i = 0; gnr_get_reference_scene(i, &reference, NULL); i++)
        if (strcasecmp(name, reference) == 0)
            return reference;
    return NULL;
}

gnr_load_desc shot_source(const char *name, const shot_settings *settings) {
    gnr_load_desc desc = gnr_default_load();
    const char *reference = shot_find_reference(name);
    if (reference && strcmp(reference, name) == 0)
        desc.reference = name;
    else
        desc.path = name;
    desc.asset_root = settings->asset_root;
    desc.models = settings->models;
    desc.town_scale = settings->town_scale;
    desc.strict = settings->strict;
    desc.warn = warn;
    desc.memory_limit = settings->memory_limit;
    desc.threads = settings->threads;
    desc.variant_name = settings->variant.word;
    desc.variant = !desc.variant_name && settings->variant.has_number ? settings->variant.number : GNR_NONE;
    desc.hidden_count = settings->hidden.count;
    desc.hidden = settings->hidden.words;
    desc.glass_count = settings->glass.count;
    desc.glass = settings->glass.words;
    desc.skips_unknown_names = settings->skips_unknown_names;
    return desc;
}

gnr_sky_desc shot_sky_source(const shot_settings *settings) {
    gnr_sky_desc desc = gnr_default_sky();
    const char *name = settings->sky_name;
    if (name ? strcasecmp(name, "studio") == 0 : settings->studio)
        desc.built_in = "studio";
    else
        desc.path = name;
    desc.threads = settings->threads;
    return desc;
}

bool shot_load_sky(shot_settings *settings, failure *why) {
    if (!settings->sky_name && !settings->studio)
        return true;
    gnr_sky_desc desc = shot_sky_source(settings);
    if (desc.path && !strpbrk(desc.path, "./") && access(desc.path, F_OK) != 0)
        return FAIL(why, "--sky %s: no such file, and the only built-in sky is 'studio'", desc.path);
    settings->sky = gnr_load_sky(&desc, why->message);
    return settings->sky || FAIL(why, "--sky %s", why->message);
}

gnr_scene *shot_load_scene_telling(shot_listener listener, const char *name, const shot_settings *settings,
                                   failure *why) {
    gnr_load_desc desc = shot_source(name, settings);
    desc.user = &listener;
    if (desc.reference || strpbrk(name, "./") || access(name, F_OK) == 0)
        return gnr_load_scene(&desc, why->message);
    suggestion meant = {.typed = name};
    const char *reference;
    for (uint32_t i = 0; gnr_get_reference_scene(i, &reference, NULL); i++)
        suggestion_consider(&meant, reference);
    if (meant.best)
        failure_set(why, "%s: no such file or reference scene; did you mean '%s'?", name, meant.best);
    else
        failure_set(why, "%s: no such file or reference scene; 'gnomon --help' lists those", name);
    return NULL;
}

gnr_scene *shot_load_scene(const char *name, const shot_settings *settings, failure *why) {
    return shot_load_scene_telling(shot_printer, name, settings, why);
}

// The cameras, lights or animations of a scene.
typedef struct named_list {
    const char *noun;
    const gnr_scene *scene;
    uint32_t count;
    const char *(*name_at)(const gnr_scene *scene, uint32_t index);
} named_list;

static const char *camera_name(const gnr_scene *scene, uint32_t index) {
    gnr_camera camera = gnr_default_camera();
    return gnr_get_camera(scene, index, &camera, NULL) ? camera.name : NULL;
}

static const char *light_name(const gnr_scene *scene, uint32_t index) {
    gnr_light_desc light = gnr_default_light();
    return gnr_get_light(scene, index, &light, NULL) ? light.name : NULL;
}

static const char *animation_name(const gnr_scene *scene, uint32_t index) {
    gnr_animation_info animation = gnr_default_animation_info();
    return gnr_get_animation(scene, index, &animation, NULL) ? animation.name : NULL;
}

static bool is_named(named_list list, uint32_t index, const char *word,
                     int (*compare)(const char *, const char *)) {
    const char *name = list.name_at(list.scene, index);
    return name && compare(name, word) == 0;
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

// A selector that is not set leaves `*index` as it is.
static bool resolve(named_list list, selector which, uint32_t *index, failure *why) {
    if (which.has_number)
        *index = which.number;
    return !which.word || find_item(list, which.word, index, why);
}

static bool list_lights(const gnr_scene *scene, named_list *lights, failure *why) {
    gnr_scene_info info = gnr_default_scene_info();
    bool ok = gnr_get_scene_info(scene, &info, why->message);
    *lights = (named_list){"light", scene, info.light_count, light_name};
    return ok;
}

// A name stands for every light that has it, as the copies of one lamp do.
static bool free_from_shadow(gnr_scene *scene, const char *word, failure *why) {
    named_list lights;
    uint32_t first;
    if (!list_lights(scene, &lights, why) || !find_item(lights, word, &first, why))
        return false;
    const char *name = is_named(lights, first, word, strcasecmp) ? light_name(scene, first) : NULL;
    for (uint32_t i = first; i < lights.count; i++) {
        if (i != first && !(name && is_named(lights, i, name, strcmp)))
            continue;
        gnr_light_desc light = gnr_default_light();
        if (!gnr_get_light(scene, i, &light, why->message))
            return false;
        light.casts_shadow = false;
        if (!gnr_set_light(scene, i, &light, why->message))
            return false;
    }
    return true;
}

static bool add_lamp(gnr_scene *scene, const lamp *l, failure *why) {
    gnr_light_desc light = gnr_default_light();
    light.kind = GNR_LIGHT_POINT;
    memcpy(light.position, l->position, sizeof light.position);
    for (int i = 0; i < 3; i++)
        light.color[i] = (float)srgb_to_linear(l->color[i] / 255.0);
    light.intensity = (float)l->candela;
    light.range = fmaxf((float)l->range, FLT_MIN);
    return gnr_add_light(scene, &light, NULL, why->message);
}

// A wrong name is found before anything changes.
static bool edit_lights(gnr_scene *scene, const shot_settings *settings, failure *why) {
    named_list lights;
    bool ok = list_lights(scene, &lights, why);
    lights.count += settings->lamps.count;
    for (uint32_t i = 0; ok && i < settings->no_shadow.count; i++)
        ok = find_item(lights, settings->no_shadow.words[i], &(uint32_t){0}, why);
    for (uint32_t i = 0; ok && i < settings->lamps.count; i++)
        ok = add_lamp(scene, &settings->lamps.lamps[i], why);
    for (uint32_t i = 0; ok && i < settings->no_shadow.count; i++)
        ok = free_from_shadow(scene, settings->no_shadow.words[i], why);
    return ok;
}

static gnr_stage_desc describe_stage(note_taker *taker, const shot_settings *settings) {
    gnr_stage_desc desc = gnr_default_stage();
    desc.ground = settings->ground;
    sunlight_added(settings, desc.sun);
    sunlight_turned(settings, desc.turn_sun);
    desc.sun_radius = radians(settings->sun_angle / 2);
    desc.lamp_radius = settings->light_radius;
    desc.key = settings->key;
    desc.sky = settings->sky;
    desc.turn_sky = radians(settings->turn_sky);
    memcpy(desc.eye, settings->eye, sizeof desc.eye);
    memcpy(desc.target, settings->target, sizeof desc.target);
    desc.vertical_fov = settings->ortho.is_on ? NAN : radians(settings->fov);
    if (settings->views.count > 0)
        memcpy(desc.view, settings->views.views->bearing, sizeof desc.view);
    desc.margin = settings->margin;
    desc.orthographic = settings->ortho.is_on;
    desc.ortho_height = settings->ortho.size;
    desc.studio = settings->studio;
    desc.sphere = settings->sphere_views > 0;
    desc.camera_count = settings->listed.is_metered ? settings->listed.count : 0;
    desc.cameras = settings->listed.cameras;
    desc.aspect = (double)settings->size[0] / settings->size[1];
    memcpy(desc.shift, settings->shift, sizeof desc.shift);
    desc.threads = settings->threads;
    desc.note = note;
    desc.user = taker;
    return desc;
}

bool shot_select_light(shot *s, const shot_settings *settings, failure *why) {
    named_list lights;
    if (!list_lights(s->scene, &lights, why))
        return false;
    gnr_light_desc first = gnr_default_light();
    s->shown_light =
        gnr_get_light(s->scene, s->staging.first_light, &first, NULL) ? s->staging.first_light : GNR_NONE;
    return resolve(lights, settings->shown_light, &s->shown_light, why);
}

// Listed cameras may have been staged by a camera of another scene, which this one need not have.
static bool pick_camera(named_list cameras, const shot_settings *settings, gnr_stage_desc *desc,
                        failure *why) {
    desc->camera = settings->camera.word ? GNR_AUTO_CAMERA : GNR_NONE;
    if (!shot_names_camera(settings) || resolve(cameras, settings->camera, &desc->camera, why))
        return true;
    desc->camera = GNR_NONE;
    desc->camera_count = settings->listed.count;
    return settings->listed.count > 0;
}

bool shot_describe_camera(const shot *s, const shot_settings *settings, shot_motion motion,
                          gnr_stage_desc *desc, failure *why) {
    *desc = describe_stage(NULL, settings);
    desc->turntable = motion.is_turntable;
    return pick_camera((named_list){"camera", s->scene, s->own_camera_count, camera_name}, settings, desc,
                       why);
}

static bool stage(shot *s, note_taker *taker, const shot_settings *settings, shot_motion motion,
                  failure *why) {
    gnr_scene_info info = gnr_default_scene_info();
    if (!gnr_get_scene_info(s->scene, &info, why->message))
        return false;
    gnr_stage_desc desc = describe_stage(taker, settings);
    desc.turntable = motion.is_turntable;
    desc.animation = motion.is_animated && info.animation_count > 0 ? 0 : GNR_NONE;
    named_list cameras = {"camera", s->scene, info.camera_count, camera_name};
    named_list animations = {"animation", s->scene, info.animation_count, animation_name};
    bool ok = pick_camera(cameras, settings, &desc, why) &&
              resolve(animations, settings->animation, &desc.animation, why);
    // An empty scene is refused below. It keeps no lamp, so that it can be filled and staged again.
    ok = ok && (info.triangle_count == 0 || edit_lights(s->scene, settings, why));
    if (!ok || !gnr_stage_scene(s->scene, &desc, why->message) ||
        !gnr_get_stage_info(s->scene, &s->staging, why->message))
        return false;

    if (settings->listed.seems_z_up)
        note(taker, "the cameras are level about Z, but the scene has +Y up; --up z turns them to match");
    s->animation = desc.animation;
    s->camera = s->staging.camera;
    s->own_camera_count = info.camera_count;
    memcpy(s->view, desc.view, sizeof s->view);
    // This comes after staging, which may add the sun.
    return shot_select_light(s, settings, why);
}

bool shot_load(shot *s, const char *name, const shot_settings *settings, shot_motion motion, failure *why) {
    return shot_load_telling(shot_printer, s, name, settings, motion, why);
}

bool shot_load_telling(shot_listener listener, shot *s, const char *name, const shot_settings *settings,
                       shot_motion motion, failure *why) {
    gnr_scene *scene = shot_load_scene_telling(listener, name, settings, why);
    if (scene && shot_stage_telling(listener, s, scene, name, settings, motion, why))
        return true;
    gnr_destroy_scene(scene);
    *s = (shot){0};
    return false;
}

bool shot_stage(shot *s, gnr_scene *scene, const char *name, const shot_settings *settings, failure *why) {
    return shot_stage_telling(shot_printer, s, scene, name, settings, (shot_motion){0}, why);
}

bool shot_stage_telling(shot_listener listener, shot *s, gnr_scene *scene, const char *name,
                        const shot_settings *settings, shot_motion motion, failure *why) {
    *s = (shot){.scene = scene, .staging = gnr_default_stage_info()};
    return stage(s, &(note_taker){listener, name}, settings, motion, why) ||
           FAIL(why, "%s: %s", name, why->message);
}

bool shot_check_camera(const gnr_scene *scene, const shot_settings *settings, failure *why) {
    gnr_scene_info info = gnr_default_scene_info();
    uint32_t index;
    return !shot_names_camera(settings) ||
           (gnr_get_scene_info(scene, &info, why->message) &&
            resolve((named_list){"camera", scene, info.camera_count, camera_name}, settings->camera, &index,
                    why));
}

bool shot_is_aimed(const shot_settings *settings) {
    return !isnan(settings->eye[0]) && !isnan(settings->target[0]);
}

void shot_drop_aim(shot_settings *settings) {
    for (int i = 0; i < 3; i++)
        settings->eye[i] = settings->target[i] = NAN;
}

bool shot_names_camera(const shot_settings *settings) {
    const selector *camera = &settings->camera;
    return camera->word ? strcasecmp(camera->word, "auto") != 0 : camera->has_number;
}

static bool take_view(shot *s, const shot_settings *settings, failure *why) {
    const double *view = settings->views.count > 0 ? settings->views.views->bearing : NULL;
    if (!view || (view[0] == s->view[0] && view[1] == s->view[1]))
        return true;
    memcpy(s->view, view, sizeof s->view);
    return gnr_stage_view(s->scene, view, why->message);
}

bool shot_pose(shot *s, const shot_settings *settings, double time, gnr_camera *camera, failure *why) {
    gnr_pose_desc pose = gnr_default_pose();
    // Any time at all would start a file's first animation.
    pose.time = s->animation == GNR_NONE && s->staging.seconds == 0 ? NAN : time;
    sunlight_turned(settings, pose.turn_sun);
    pose.key = settings->key;
    *camera = gnr_default_camera();
    bool is_aimed = shot_is_aimed(settings);
    bool ok =
        take_view(s, settings, why) && gnr_pose_scene(s->scene, &pose, why->message) &&
        gnr_get_stage_info(s->scene, &s->staging, why->message) &&
        ((is_aimed && !settings->ortho.is_on) || gnr_get_camera(s->scene, s->camera, camera, why->message)) &&
        (!is_aimed || gnr_aim_camera(s->scene, settings->eye, settings->target, camera, why->message));
    if (settings->ortho.is_on && !isnan(settings->ortho.size))
        camera->half_height = settings->ortho.size / 2;
    if (!isnan(settings->fov)) {
        camera->vertical_fov = radians(settings->fov);
        camera->aspect = 0;
    }
    return ok;
}

gnr_renderer_desc shot_renderer(const shot_settings *settings) {
    gnr_renderer_desc desc = gnr_default_renderer();
    desc.width = settings->size[0];
    desc.height = settings->size[1];
    desc.samples = settings->samples;
    desc.tracer = settings->tracer;
    desc.visibility = settings->visibility;
    desc.light_lists = settings->light_lists;
    desc.culling = settings->culling;
    desc.memory_budget = (uint64_t)settings->memory << 20;
    return desc;
}

gnr_frame_desc shot_frame(const shot *s, const shot_settings *settings) {
    gnr_frame_desc frame = gnr_default_frame();
    frame.outputs = shown_outputs(&settings->shown);
    frame.counts_glass = settings->counts_glass;
    frame.light = s->shown_light;
    frame.shadows = settings->shadows;
    frame.penumbra_rays = settings->penumbra_rays;
    frame.sky_rays = settings->sky_rays;
    frame.tonemap = settings->tonemap;
    frame.exposure = settings->exposure;
    frame.brighten = settings->brighten;
    frame.ambient = settings->ambient;
    frame.background = settings->background.kind;
    for (int i = 0; i < 3; i++)
        frame.background_color[i] = (float)srgb_to_linear(settings->background.color[i] / 255.0);
    return frame;
}
