// The steps of staging, in order. docs/staging.md says what each does for the user.
#include "stage/stage.h"

#include "scene/property.h"
#include "stage/bounds/model_bounds.h"
#include "stage/edits/ground.h"
#include "stage/edits/sites.h"
#include "stage/framing/framing.h"
#include "stage/guesses/overrule.h"
#include "stage/look/lighting.h"
#include "stage/look/metering.h"

// The bulbs follow all that measures the model, since they may split meshes that the survey describes.
static bool arrange_model(staging *t) {
    if (!staging_find_backdrop(t) || !staging_measure_model(t) || !staging_choose_pivot(t))
        return false;
    t->view->floor = t->backdrop.floor;
    staging_choose_ground(t);
    staging_note_left_out(t);
    staging_ink_blanks(t);
    return staging_choose_camera(t) && staging_find_bulbs(t) && staging_add_camera(t) &&
           staging_add_ground(t);
}

static bool survey_and_arrange(staging *t) {
    t->probe = probe_create(t->scene);
    bool ok = survey_begin(&t->survey, t->scene, SURVEY_SEEN, t->options->threads, t->why) &&
              (t->probe || staging_out_of_memory(t)) && arrange_model(t);
    probe_destroy(t->probe);
    survey_end(&t->survey);
    return ok;
}

static bool expose_scene(const staging *t) {
    scene_place(t->scene);
    if (!staging_mount_sun(t) || !staging_mount_sky(t) || !staging_choose_exposure(t))
        return false;
    sun_mount_pose(&t->view->sun, t->scene, t->options->turn, SCENE_NONE, 0);
    return true;
}

static bool arrange_and_expose(staging *t) {
    return survey_and_arrange(t) && expose_scene(t);
}

// Every choice is made in the file's coordinates, so a shift changes nothing else.
static bool without_shift(staging *t, dvec3 origin, bool (*steps)(staging *)) {
    t->scene->origin = (dvec3){0, 0, 0};
    scene_place(t->scene);
    bool ok = steps(t);
    scene_rest_at_fullest(t->scene, SCENE_NONE);
    t->scene->origin = origin;
    t->view->pivot = dvec3_add(t->view->pivot, origin);
    scene_place(t->scene);
    return ok;
}

bool scene_stage(scene *s, const stage_options *options, stage_view *view, failure *why) {
    *view = (stage_view){.camera = options->camera >= STAGE_AUTO_CAMERA ? 0 : options->camera, .key = NAN};
    staging t = {s, options, view, why, .backdrop.floor = NAN};
    scene_rest_at_fullest(s, options->animation);
    if (!staging_check_camera(&t) || !staging_choose_lights(&t))
        return false;
    if (!sites_split(s))
        return staging_out_of_memory(&t);

    return without_shift(&t, dvec3_add(s->origin, options->shift), arrange_and_expose);
}

static bool measure_again(staging *t) {
    dbox *bounds = &t->view->bounds, old = *bounds;
    if (t->view->is_outdated && !staging_measure_model(t)) {
        *bounds = old;
        return false;
    }
    t->view->is_outdated = false;
    staging_take_bounds(t);
    return true;
}

static bool frame_and_expose_again(staging *t) {
    if (!staging_check_camera(t))
        return false;
    staging_choose_ground(t);
    bool ok = survey_begin(&t->survey, t->scene, SURVEY_SEEN, t->options->threads, t->why) &&
              measure_again(t) && staging_choose_pivot(t) && staging_choose_camera(t);
    survey_end(&t->survey);
    ok = ok && staging_add_camera(t);
    scene_place(t->scene);
    return ok && staging_choose_exposure(t);
}

bool scene_stage_view(scene *s, const stage_options *options, stage_view *view, failure *why) {
    staging t = {s, options, view, why, .backdrop.floor = view->floor};
    scene_rest_at_fullest(s, options->animation);
    view->pivot = dvec3_sub(view->pivot, s->origin);
    return without_shift(&t, s->origin, frame_and_expose_again);
}

static bool expose_again(staging *t) {
    sun_mount *sun = &t->view->sun;
    if (sun->light == SCENE_NONE) {
        sun_mount old = *sun;
        if (!sun_mount_create(sun, t->scene, false))
            return staging_out_of_memory(t);
        sun->map_turn = old.map_turn;
        sun->map_key = old.map_key;
        sun->studio_radius = old.studio_radius;
    }
    t->view->key = NAN;
    return staging_choose_exposure(t);
}

bool scene_stage_exposure(scene *s, const stage_options *options, stage_view *view, failure *why) {
    staging t = {s, options, view, why, .backdrop.floor = NAN};
    scene_rest_at_fullest(s, options->animation);
    view->pivot = dvec3_sub(view->pivot, s->origin);
    return without_shift(&t, s->origin, expose_again);
}

stage_options stage_default_options(void) {
    return (stage_options){.animation = SCENE_NONE,
                           .sun = {NAN, NAN},
                           .turn = {NAN, NAN},
                           .sun_size = NAN,
                           .lamp_size = NAN,
                           .key = NAN,
                           .sky_turn = NAN,
                           .camera = SCENE_NONE,
                           .eye = {NAN, NAN, NAN},
                           .target = {NAN, NAN, NAN},
                           .vertical_fov = NAN,
                           .view = {NAN, NAN},
                           .margin = NAN,
                           .ortho_height = NAN,
                           .aspect = 16.0 / 9};
}
