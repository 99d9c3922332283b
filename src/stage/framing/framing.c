#include "stage/framing/framing.h"

#include "scene/shapes.h"
#include "stage/framing/frustum_fit.h"

#define FRAMED_FOV radians(30)
#define AIMED_FOV radians(45)

bool staging_needs_camera(const scene *s, const stage_options *o) {
    return s->camera_count == 0 || !isnan(o->eye.x) || !isnan(o->target.x);
}

bool staging_check_camera(const staging *t) {
    uint32_t camera = t->view->camera;
    if (!staging_needs_camera(t->scene, t->options) && !isnan(t->options->vertical_fov) &&
        t->scene->cameras[camera].orthographic)
        return FAIL(t->why, "camera %u is orthographic, so it has no field of view", camera);
    return true;
}

bool staging_choose_pivot(const staging *t) {
    const stage_options *o = t->options;
    t->view->pivot = isnan(o->target.x) ? t->centre : o->target;
    if (dvec3_length(dvec3_sub(o->eye, t->view->pivot)) == 0)
        return FAIL(t->why, "the eye is at the point that it looks at; give a target elsewhere");
    return true;
}

// Returns the height of the floor whose shadow is framed, or NAN. Room for a shadow that falls far below
// would leave the model a speck.
static double framed_floor(const staging *t) {
    return t->view->bounds.lo.y - t->floor < 2 * t->radius ? t->floor : NAN;
}

bool staging_choose_camera(staging *t) {
    const stage_options *o = t->options;
    if (!staging_needs_camera(t->scene, o))
        return true;
    affine *frame = &t->world_from_camera;
    dvec3 target = t->view->pivot;
    bool has_eye = !isnan(o->eye.x);
    t->camera = stage_lens((scene_camera){.vertical_fov = has_eye ? AIMED_FOV : FRAMED_FOV}, o->vertical_fov);
    frustum_fit f = {&t->survey, o->animation, t->camera.vertical_fov, o->aspect};
    bool ok = true;
    if (has_eye)
        *frame = affine_look_at(o->eye, target);
    else if (o->turntable || !isnan(o->target.x))
        ok = fit_around(&f, target, t->radius, o->turntable, frame, t->why);
    else
        ok = fit_tightly(&f, framed_floor(t), frame, t->why);
    if (ok)
        t->camera.near = 1e-3 * fmin(t->radius, dvec3_length(dvec3_sub(affine_column(frame, 3), target)));
    return ok;
}

bool staging_add_camera(const staging *t) {
    scene *s = t->scene;
    if (!staging_needs_camera(s, t->options))
        return true;
    scene_camera camera = t->camera;
    camera.node = s->node_count;
    if (!scene_add_node(s, SCENE_NONE, t->world_from_camera) || !scene_add_camera(s, camera.node))
        return staging_out_of_memory(t);
    t->view->camera = s->camera_count - 1;
    s->cameras[t->view->camera] = camera;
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
