#include "stage/framing/framing.h"

#include "scene/shapes.h"
#include "stage/edits/ground.h"
#include "stage/framing/frustum_fit.h"

#define FRAMED_FOV radians(30)
#define AIMED_FOV radians(45)
#define USUAL_MARGIN 0.04
#define STUDIO_MARGIN 0.1 // It leaves room for the contact shadow to fade.
#define USUAL_VIEW ((bearing){150, 21})
#define FLAT_SHARE 0.2        // A flat model is at most this thick, as a share of its next longer side.
#define NEAREST_SHARE 1e-4    // Of the model's radius, for a camera that may stand anywhere in it.
#define FARTHEST_ORTHO_EYE 32 // In the model's radii. The ground reaches twice as far.

static bool is_centred(const stage_options *o) {
    return o->studio || o->sphere || o->orthographic || !isnan(o->view.azimuth) || !isnan(o->margin);
}

bool staging_needs_camera(const scene *s, const stage_options *o) {
    if (o->camera != SCENE_NONE)
        return o->camera == STAGE_AUTO_CAMERA;
    return s->camera_count == 0 || !isnan(o->eye.x) || !isnan(o->target.x) || is_centred(o);
}

bool staging_check_camera(const staging *t) {
    uint32_t camera = t->options->camera == SCENE_NONE ? 0 : t->options->camera;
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
    double floor = staging_find_floor(t, t->options->framed_ground);
    return t->view->bounds.lo.y - floor < 2 * t->radius ? floor : NAN;
}

// A studio shows a picture, a rug or a panel more nearly face on.
static bearing choose_view(const staging *t) {
    const stage_options *o = t->options;
    dvec3 size = dvec3_sub(t->view->bounds.hi, t->view->bounds.lo);
    if (!isnan(o->view.azimuth))
        return o->view;
    if (o->studio && size.z <= FLAT_SHARE * fmin(size.x, size.y))
        return (bearing){165, 12};
    if (o->studio && size.x <= FLAT_SHARE * fmin(size.y, size.z))
        return (bearing){105, 12};
    if (o->studio && size.y <= FLAT_SHARE * fmin(size.x, size.z))
        return (bearing){165, 50};
    return USUAL_VIEW;
}

// The azimuth turns the picture even where the camera looks straight down.
static affine axes_of_view(bearing view) {
    dvec3 back = bearing_direction(view), right = bearing_direction((bearing){view.azimuth - 90, 0});
    return affine_from_columns(right, dvec3_cross(back, right), back, (dvec3){0, 0, 0});
}

static double clear_distance(const staging *t, dvec3 target) {
    return 2 * t->radius + dvec3_length(dvec3_sub(target, t->centre));
}

// An orthographic camera stands clear of the model, and so far back that all its rays start above the ground.
static double orthographic_distance(const staging *t, const affine *axes, dvec3 target) {
    double clear = clear_distance(t, target);
    double rise = affine_column(axes, 2).y;
    double sunk = t->camera.half_height * affine_column(axes, 1).y - (target.y - t->view->bounds.lo.y);
    return rise > 1e-9 ? fmax(clear, fmin(sunk / rise, FARTHEST_ORTHO_EYE * t->radius)) : clear;
}

static bool is_aimed(const stage_options *o) {
    return o->turntable || !isnan(o->eye.x) || !isnan(o->target.x);
}

static bool place_orthographic(staging *t, const frustum_fit *f, dvec3 *eye) {
    const stage_options *o = t->options;
    dvec3 target = t->view->pivot;
    double fitted;
    if (is_aimed(o) ? !fit_around(f, target, o->turntable, &fitted, t->why)
                    : !fit_outline(f, &target, &fitted, t->why))
        return false;
    t->camera.orthographic = true;
    t->camera.half_height = isnan(o->ortho_height) ? fitted : o->ortho_height / 2;
    if (isnan(eye->x))
        *eye = dvec3_add(target,
                         dvec3_scale(affine_column(&f->axes, 2), orthographic_distance(t, &f->axes, target)));
    return true;
}

static bool place_in_perspective(const staging *t, const frustum_fit *f, dvec3 *eye) {
    const stage_options *o = t->options;
    if (!isnan(eye->x))
        return true;
    if (!is_aimed(o))
        return is_centred(o) ? fit_centred(f, eye, t->why) : fit_tightly(f, framed_floor(t), eye, t->why);
    double distance;
    if (!fit_around(f, t->view->pivot, o->turntable, &distance, t->why))
        return false;
    *eye = dvec3_add(t->view->pivot, dvec3_scale(affine_column(&f->axes, 2), fmax(distance, t->radius)));
    return true;
}

static bool place_on_sphere(staging *t, const frustum_fit *f, dvec3 *eye) {
    const stage_options *o = t->options;
    dvec3 target = t->view->pivot;
    double distance;
    if (!fit_sphere(f, target, &distance, t->why))
        return false;
    if (o->orthographic) {
        t->camera.orthographic = true;
        t->camera.half_height = isnan(o->ortho_height) ? distance : o->ortho_height / 2;
        distance = clear_distance(t, target);
    }
    t->view->sphere = (view_sphere){target, distance, t->has_ground};
    *eye = dvec3_add(target, dvec3_scale(affine_column(&f->axes, 2), distance));
    return true;
}

static bool place_camera(staging *t, const frustum_fit *f, dvec3 *eye) {
    if (t->options->sphere)
        return place_on_sphere(t, f, eye);
    return t->options->orthographic ? place_orthographic(t, f, eye) : place_in_perspective(t, f, eye);
}

bool staging_choose_camera(staging *t) {
    const stage_options *o = t->options;
    if (!staging_needs_camera(t->scene, o))
        return true;
    dvec3 eye = o->eye, target = t->view->pivot;
    bool has_eye = !isnan(eye.x);
    double usual_margin = o->studio ? STUDIO_MARGIN : USUAL_MARGIN;
    t->camera = stage_lens((scene_camera){.vertical_fov = has_eye ? AIMED_FOV : FRAMED_FOV}, o->vertical_fov);
    frustum_fit f = {.survey = &t->survey,
                     .animation = o->animation,
                     .axes = has_eye ? affine_look_at((dvec3){0, 0, 0}, dvec3_sub(target, eye))
                                     : axes_of_view(choose_view(t)),
                     .vertical_fov = o->orthographic ? 0 : t->camera.vertical_fov,
                     .aspect = o->aspect,
                     .fill = 1 - 2 * (isnan(o->margin) ? usual_margin : o->margin)};
    if (!place_camera(t, &f, &eye))
        return false;
    t->world_from_camera = affine_from_columns(affine_column(&f.axes, 0), affine_column(&f.axes, 1),
                                               affine_column(&f.axes, 2), eye);
    t->camera.near = 1e-3 * fmin(t->radius, dvec3_length(dvec3_sub(eye, target)));
    return true;
}

bool staging_add_camera(const staging *t) {
    scene *s = t->scene;
    stage_view *view = t->view;
    view->is_fitted = false;
    if (!staging_needs_camera(s, t->options)) {
        view->camera = t->options->camera == SCENE_NONE ? 0 : t->options->camera;
        return true;
    }
    if (!view->has_camera &&
        (!scene_add_node(s, SCENE_NONE, t->world_from_camera) || !scene_add_camera(s, s->node_count - 1)))
        return staging_out_of_memory(t);
    view->has_camera = true;
    view->camera = s->camera_count - 1;
    view->is_fitted = isnan(t->options->eye.x);
    uint32_t node = s->cameras[view->camera].node;
    s->cameras[view->camera] = t->camera;
    s->cameras[view->camera].node = node;
    s->nodes[node].parent_from_node = t->world_from_camera;
    return true;
}

scene_camera stage_lens(scene_camera camera, double vertical_fov) {
    if (!isnan(vertical_fov)) {
        camera.vertical_fov = vertical_fov;
        camera.aspect = 0;
        camera.properties = 0;
    }
    return camera;
}

scene_camera stage_near_plane(scene_camera camera, dbox bounds) {
    if (isnan(camera.near))
        camera.near = camera.orthographic ? 0 : NEAREST_SHARE * dbox_diagonal(bounds) / 2;
    return camera;
}

affine stage_orbit(const affine *world_from_camera, dvec3 pivot, double angle) {
    affine turn = shape_placed(pivot, angle, 1), centred = shape_at(-pivot.x, -pivot.y, -pivot.z);
    centred = affine_multiply(&centred, world_from_camera);
    return affine_multiply(&turn, &centred);
}
