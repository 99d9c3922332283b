#include "stage/stage.h"

#include "scene/shapes.h"
#include "stage/framing.h"
#include "stage/look/meter.h"
#include "stage/sight/posed.h"
#include "stage/sites.h"

#include <string.h>

#define FRAMED_FOV radians(30)
#define AIMED_FOV radians(45)
#define MOST_METERED_VIEWS 16
#define METERED_POSES_BUDGET 3e8 // in units of posed_cost
#define KEEPS_SHADOW "; \"castShadow\": true in a node's extras keeps its shadow"

typedef struct staging {
    scene *scene;
    const stage_options *options;
    stage_view *view;
    failure *why;
    survey survey;
    probe *probe; // for the guesses
    backdrop_guess backdrop;
    uint32_t stray;
    dvec3 centre;
    double radius;
} staging;

static bool out_of_memory(const staging *t) {
    return FAIL(t->why, "out of memory");
}

static bool stage_lights(scene *s, const stage_options *o) {
    bool ok = true;
    if (!isnan(o->sun.azimuth)) {
        lights_remove_suns(s);
        ok = lights_add_sun(s, o->sun);
    } else if (lights_first_shining(s) == SCENE_NONE) {
        if (s->light_count > 0)
            note_say(o->listener, "every light is dark, so a sun is added; --sun AZ,EL places it");
        ok = lights_add_sun(s, DEFAULT_SUN);
    }
    for (uint32_t i = 0; i < s->light_count; i++) {
        double size = s->lights[i].kind == SCENE_LIGHT_SUN ? o->sun_size : o->lamp_size;
        if (!isnan(size))
            s->lights[i].size = (float)size;
    }
    return ok;
}

static bool fail_unseen(const staging *t) {
    const scene *s = t->scene;
    if (s->instance_count == 0)
        return FAIL(t->why, "nothing to draw: the scene has no mesh");
    bool has_area = false, is_clear = true;
    for (uint32_t i = 0; i < s->instance_count; i++) {
        has_area |= survey_body(&t->survey, i) || s->instances[i].skin != SCENE_NONE;
        is_clear &= s->materials[s->instances[i].material].alpha != SCENE_ALPHA_OPAQUE;
    }
    if (!has_area)
        return FAIL(t->why, "nothing to draw: every triangle %s",
                    is_clear ? "is clear" : "has no area, or is clear");
    bool may_grow = t->options->animation == SCENE_NONE && s->animation_count > 0;
    return FAIL(t->why, "nothing to draw: every part is scaled to nothing, or is clear%s",
                may_grow ? ", at rest; --time poses an animation" : "");
}

static bool find_model(staging *t, bool guesses) {
    scene *s = t->scene;
    suspects outlines = {0};
    if (guesses && !guess_outlines(s, t->probe, &outlines))
        return out_of_memory(t);
    if (guesses && !(survey_bounds(&t->survey, SCENE_NONE, &t->backdrop.model, NULL, t->why) &&
                     guess_dome(&t->survey, t->probe, &t->backdrop, t->why) &&
                     guess_sheets(&t->survey, t->probe, &t->backdrop, t->why)))
        return false;
    note_about(t->options->listener, s, outlines, "taken for an outline, which casts no shadow" KEEPS_SHADOW);

    dbox *bounds = &t->view->bounds;
    if (!survey_bounds(&t->survey, t->options->animation, bounds, &t->stray, t->why))
        return false;
    if (dbox_is_empty(*bounds))
        return fail_unseen(t);
    t->centre = dbox_centre(*bounds);
    t->radius = dvec3_length(dvec3_sub(bounds->hi, t->centre));
    return true;
}

static bool needs_camera(const scene *s, const stage_options *o) {
    return s->camera_count == 0 || !isnan(o->eye.x) || !isnan(o->target.x);
}

static void note_what_is_left_out(const staging *t, bool has_ground) {
    const stage_options *o = t->options;
    const backdrop_guess *found = &t->backdrop;
    bool is_framed = needs_camera(t->scene, o) && isnan(o->eye.x);
    note_about(o->listener, t->scene, found->released,
               is_framed ? "taken for a sky dome, which is not framed and casts no shadow" KEEPS_SHADOW
                         : "taken for a sky dome, which casts no shadow" KEEPS_SHADOW);
    if (is_framed && !found->released.count)
        note_about(o->listener, t->scene, found->dome,
                   "taken for a sky dome, and not framed; --eye sets the view");
    if (is_framed)
        note_about(o->listener, t->scene, found->sheets,
                   "taken for a backdrop, and not framed; --eye sets the view");
    if (t->stray != SCENE_NONE && (is_framed || has_ground))
        note_about(
            o->listener, t->scene, (suspects){1, t->stray},
            "has strays too thin to see, which the framing and the ground leave out; --eye sets the view");
}

// Wide enough that its edge is at the horizon, and one-sided, so that it hides nothing from below. It is
// warm, so that grey and white models stand out from it.
static bool add_ground(const staging *t, double height) {
    scene *s = t->scene;
    shape_builder shape = shape_begin();
    shape_plane(&shape, 128 * t->radius, 128 * t->radius);
    uint32_t mesh = shape_finish(&shape, s, SHAPE_NORMALS);
    scene_material *material = scene_add_material(s);
    if (mesh == SCENE_NONE || !material ||
        !scene_add_node(s, SCENE_NONE, shape_at(t->centre.x, height, t->centre.z)))
        return out_of_memory(t);
    memcpy(material->base_color, (float[]){0.40f, 0.37f, 0.32f}, 3 * sizeof(float));
    material->metallic = 0;
    material->catches_shadows = true;
    return scene_add_instance(s, mesh, s->material_count - 1, s->node_count - 1) || out_of_memory(t);
}

static bool place_camera(staging *t, double floor, scene_camera *camera, affine *frame) {
    const stage_options *o = t->options;
    dvec3 target = t->view->pivot;
    bool has_eye = !isnan(o->eye.x);
    *camera = stage_lens((scene_camera){.vertical_fov = has_eye ? AIMED_FOV : FRAMED_FOV}, o->vertical_fov);
    framing f = {&t->survey, o->animation, camera->vertical_fov, o->aspect};
    bool ok = true;
    if (has_eye)
        *frame = affine_look_at(o->eye, target);
    else if (o->turntable || !isnan(o->target.x))
        ok = frame_around(&f, target, t->radius, o->turntable, frame, t->why);
    else
        ok = frame_tightly(&f, floor, frame, t->why);
    if (ok)
        camera->near = 1e-3 * fmin(t->radius, dvec3_length(dvec3_sub(affine_column(frame, 3), target)));
    return ok;
}

static bool add_camera(const staging *t, scene_camera camera, affine frame) {
    scene *s = t->scene;
    camera.node = s->node_count;
    if (!scene_add_node(s, SCENE_NONE, frame) || !scene_add_camera(s, camera.node))
        return out_of_memory(t);
    t->view->camera = s->camera_count - 1;
    s->cameras[t->view->camera] = camera;
    return true;
}

static bool set_scene(staging *t, bool guesses) {
    const stage_options *o = t->options;
    if (!find_model(t, guesses))
        return false;
    t->view->pivot = isnan(o->target.x) ? t->centre : o->target;
    if (dvec3_length(dvec3_sub(o->eye, t->view->pivot)) == 0)
        return FAIL(t->why, "the eye is at the point that it looks at; give a target elsewhere");

    double floor = t->backdrop.floor;
    bool has_ground =
        o->ground == STAGE_GROUND_ON || (o->ground == STAGE_GROUND_UNLESS_FLOORED && isnan(floor));
    // Far enough down not to fight a model's own floor, and under half a pixel in the framed view.
    if (has_ground)
        floor = fmin(t->view->bounds.lo.y, floor) - 1e-3 * t->radius;
    note_what_is_left_out(t, has_ground);
    // Room for a shadow that falls far below would leave the model a speck.
    double framed_floor = t->view->bounds.lo.y - floor < 2 * t->radius ? floor : NAN;
    bool adds_camera = needs_camera(t->scene, o);
    scene_camera camera = {0};
    affine frame = affine_identity();
    if (adds_camera && !place_camera(t, framed_floor, &camera, &frame))
        return false;

    // The bulbs come last, since they may cut meshes that the survey has measured.
    suspects bulbs = {0};
    if (guesses && !guess_bulbs(t->scene, t->probe, dbox_diagonal(t->backdrop.model), o->eye, &bulbs))
        return out_of_memory(t);
    note_about(
        o->listener, t->scene, bulbs,
        "taken for a bulb, which hides no lamp; \"castShadow\": true in a node's extras makes it opaque");
    return (!adds_camera || add_camera(t, camera, frame)) && (!has_ground || add_ground(t, floor));
}

static double pose_cost(const scene *s) {
    double cost = 200.0 * s->instance_count;
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (posed_deforms(s, &s->instances[i]))
            cost += posed_cost(s, &s->instances[i]);
    return cost;
}

// The views are spread over the whole animation and all around the turntable, whichever frames will be drawn.
// So every frame of a sequence gets the same key, however the job is split.
static bool meter_views(const staging *t, meter *m, probe *p) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    double duration = o->animation == SCENE_NONE ? s->drive_duration : s->animations[o->animation].duration;
    sun_mount_pose(&t->view->sun, s, o->turn, o->animation, duration / 2);
    uint32_t poses =
        duration > 0 ? (uint32_t)fmax(1, fmin(MOST_METERED_VIEWS, METERED_POSES_BUDGET / pose_cost(s))) : 1;
    uint32_t views = o->turntable ? MOST_METERED_VIEWS : poses;
    const scene_camera *camera = &s->cameras[t->view->camera];
    bool ok = true;
    for (uint32_t k = 0, posed = SCENE_NONE; ok && k < views; k++) {
        if (posed != k * poses / views) {
            posed = k * poses / views;
            sun_mount_pose(&t->view->sun, s, o->turn, o->animation, duration * (posed + 0.5) / poses);
            probe_forget_pose(p);
        }
        affine frame = s->nodes[camera->node].world_from_node;
        if (o->turntable)
            frame = stage_orbit(&frame, t->view->pivot, 2 * PI * k / views);
        ok = meter_read(m, s, p, stage_lens(*camera, o->vertical_fov), &frame, o->aspect, views);
    }
    return ok;
}

static bool choose_look(const staging *t) {
    scene *s = t->scene;
    sun_mount *sun = &t->view->sun;
    double key = t->options->key;
    if (isnan(key) && meter_is_needed(s)) {
        meter m = {0};
        probe *p = probe_create(s);
        bool ok = p && meter_views(t, &m, p);
        key = t->view->key = ok ? meter_key(&m) : NAN;
        probe_destroy(p);
        if (!ok)
            return out_of_memory(t);
    } else if (isnan(key)) {
        key = light_strength(&s->lights[sun->light]);
    }
    sun_mount_set_key(sun, s, key);
    return true;
}

static bool stage_placed(staging *t) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    // A scene that comes with its look was built to be drawn as it is.
    bool guesses = !s->has_look;
    t->probe = probe_create(s);
    bool ok = survey_begin(&t->survey, s, SURVEY_SEEN, t->why) && (t->probe || out_of_memory(t)) &&
              set_scene(t, guesses);
    probe_destroy(t->probe);
    survey_end(&t->survey);
    if (!ok)
        return false;
    scene_place(s);

    sun_mount *sun = &t->view->sun;
    if (!sun_mount_create(sun, s, !isnan(o->sun.azimuth)))
        return out_of_memory(t);
    if (sun->light == SCENE_NONE && !isnan(o->turn.azimuth))
        return FAIL(t->why, "the scene has no sun to turn; --sun AZ,EL adds one");
    if (sun->light != SCENE_NONE && !sun->is_placed && isnan(o->turn.azimuth) &&
        fmax(sun->at_rest.elevation, sun->other_elevation) < -0.1)
        note_say(o->listener, "its sun is below the horizon, so the sky is dark; --turn-sun AZ,EL raises it");
    if ((!s->has_look || sun->is_placed || !isnan(o->key)) && !choose_look(t))
        return false;
    sun_mount_pose(sun, s, o->turn, SCENE_NONE, 0);
    return true;
}

bool scene_stage(scene *s, const stage_options *options, stage_view *view, failure *why) {
    *view = (stage_view){.camera = options->camera == SCENE_NONE ? 0 : options->camera, .key = NAN};
    if (!needs_camera(s, options) && !isnan(options->vertical_fov) && s->cameras[view->camera].orthographic)
        return FAIL(why, "camera %u is orthographic, so it has no field of view", view->camera);
    if (!stage_lights(s, options) || !sites_part(s))
        return FAIL(why, "out of memory");

    // Every choice is made in the file's coordinates, so a shift changes nothing else.
    dvec3 origin = dvec3_add(s->origin, options->shift);
    s->origin = (dvec3){0, 0, 0};
    scene_place(s);
    bool ok = stage_placed(&(staging){s, options, view, why, .backdrop.floor = NAN});
    s->origin = origin;
    view->pivot = dvec3_add(view->pivot, origin);
    scene_place(s);
    return ok;
}

stage_options stage_default_options(void) {
    return (stage_options){.animation = SCENE_NONE,
                           .sun = {NAN, NAN},
                           .turn = {NAN, NAN},
                           .sun_size = NAN,
                           .lamp_size = NAN,
                           .key = NAN,
                           .camera = SCENE_NONE,
                           .eye = {NAN, NAN, NAN},
                           .target = {NAN, NAN, NAN},
                           .vertical_fov = NAN,
                           .aspect = 16.0 / 9};
}

bool stage_bounds(scene *s, uint32_t animation, dbox *bounds, failure *why) {
    survey v;
    bool ok = survey_begin(&v, s, SURVEY_ALL, why) && survey_bounds(&v, animation, bounds, NULL, why);
    survey_end(&v);
    return ok;
}

bool stage_add_lamp(scene *s, stage_lamp lamp, failure *why) {
    if (!lights_add_lamp(s, lamp.position, lamp.candela, lamp.range))
        return FAIL(why, "out of memory");
    scene_place(s);
    return true;
}

scene_camera stage_lens(scene_camera camera, double vertical_fov) {
    if (!isnan(vertical_fov)) {
        camera.vertical_fov = vertical_fov;
        camera.aspect = 0;
    }
    return camera;
}

affine stage_orbit(const affine *world_from_camera, dvec3 pivot, double angle) {
    affine turn = shape_placed(pivot, angle, 1), centred = shape_at(-pivot.x, -pivot.y, -pivot.z);
    centred = affine_multiply(&centred, world_from_camera);
    return affine_multiply(&turn, &centred);
}
