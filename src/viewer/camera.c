#include "viewer/camera.h"

#include <stdio.h>

#define ORTHOGRAPHIC_STAND_IN 20 // degrees: the view that takes over from an orthographic one
#define FRAME_FILL 0.95
#define PICK_SHARE 1e-5 // of the view's height: its samples all meet one surface

static bool is_free(const session *s) {
    return !isnan(s->options.eye[0]) && !isnan(s->options.target[0]);
}

// In the file's coordinates, like the flags and the rig.
static affine place_of(const session *s, const render_frame *frame) {
    const affine *place = &frame->world_from_camera;
    dvec3 back = dvec3_normalize(affine_column(place, 2));
    dvec3 right = dvec3_normalize(dvec3_cross(affine_column(place, 1), back));
    return affine_from_columns(right, dvec3_cross(back, right), back,
                               dvec3_sub(affine_column(place, 3), s->shot->scene.origin));
}

static dvec3 seen_from(const affine *camera, dvec3 point) {
    affine inverse = affine_inverse(camera);
    return affine_direction(&inverse, dvec3_sub(point, affine_column(camera, 3)));
}

static dvec3 model_centre(const session *s) {
    return dbox_is_empty(s->shot->view.bounds) ? (dvec3){0, 0, 0} : dbox_centre(s->shot->view.bounds);
}

// Rounded well under a pixel, so that the command is short.
static void store_point(double *field, dvec3 point, double view_height) {
    double scale = pow(10, fmin(fmax(ceil(-log10(3e-5 * view_height)), 0), 22));
    field[0] = round(point.x * scale) / scale;
    field[1] = round(point.y * scale) / scale;
    field[2] = round(point.z * scale) / scale;
}

static double reach_of(const session *s) {
    return fmax(dvec3_length(s->rig.shown.offset), 1e-3 * shot_radius(s->shot));
}

static void write_options(session *s) {
    affine camera = rig_camera(&s->rig.shown);
    double reach = reach_of(s), view_height = reach * fmin(radians(s->options.fov), 1);
    store_point(s->options.eye, affine_column(&camera, 3), view_height);
    store_point(s->options.target, affine_point(&camera, (dvec3){0, 0, -reach}), view_height);
    s->options.camera = NULL;
    s->is_moving = true;
}

void camera_advance(session *s, double seconds) {
    if (is_free(s) && (rig_ease(&s->rig, seconds) || s->is_rig_moved))
        write_options(s);
    s->is_rig_moved = false;
}

// The renderer knows the poses and the cut-outs, so it answers: with a depth picture of one narrow pixel.
static double depth_along(session *s, render_frame frame, dvec3 origin, dvec3 direction) {
    affine axes = affine_look_at((dvec3){0, 0, 0}, direction);
    frame.world_from_camera =
        affine_from_columns(affine_column(&axes, 0), affine_column(&axes, 1), affine_column(&axes, 2),
                            dvec3_add(origin, s->shot->scene.origin));
    frame.camera.vertical_fov *= PICK_SHARE;
    frame.camera.half_height *= PICK_SHARE;
    frame.shadows = RENDER_SHADOWS_OFF;
    frame.show = RENDER_SHOW_DEPTH;
    frame.keeps_linear = true;
    float pixel[4];
    failure why; // one that lasts is reported by the next frame
    bool ok =
        session_draw(s, &frame, (uint32_t[]){1, 1}, &why) && render_read_linear(s->renderer, pixel, &why);
    s->has_picture = false;
    s->is_moving = true;
    return ok && isnormal(pixel[0]) ? pixel[0] : 0;
}

bool camera_pick(session *s, double x, double y, dvec3 *point) {
    const uint32_t *size = s->options.size;
    render_frame frame = session_frame(s);
    affine camera = place_of(s, &frame);
    bool is_flat = frame.camera.orthographic;
    double pixel = 2 * (is_flat ? frame.camera.half_height : tan(frame.camera.vertical_fov / 2)) / size[1];
    dvec3 across = {(x - size[0] / 2.0) * pixel, (size[1] / 2.0 - y) * pixel, 0};
    dvec3 origin = affine_point(&camera, dvec3_scale(across, is_flat));
    dvec3 ray = affine_direction(&camera, dvec3_add(dvec3_scale(across, !is_flat), (dvec3){0, 0, -1}));
    double usual =
        is_free(s) ? reach_of(s) : fmax(-seen_from(&camera, model_centre(s)).z, shot_radius(s->shot) / 4);
    double depth = depth_along(s, frame, origin, ray) / dvec3_length(ray);
    // The ground near the horizon is too far to be what was meant.
    bool is_surface = depth > 0 && depth < fmax(4 * usual, 2 * shot_radius(s->shot));
    *point = dvec3_add(origin, dvec3_scale(ray, is_surface ? depth : usual));
    return is_surface;
}

static void take_over(session *s, dvec3 pivot) {
    render_frame frame = session_frame(s);
    affine camera = place_of(s, &frame);
    s->rig = rig_from_camera(&camera, pivot);
    s->options.fov = round(1e4 * frame.camera.vertical_fov / radians(1)) / 1e4;
    if (frame.camera.orthographic) {
        s->options.fov = ORTHOGRAPHIC_STAND_IN;
        s->rig.goal.offset.z = frame.camera.half_height / tan(radians(ORTHOGRAPHIC_STAND_IN) / 2);
        s->rig.shown = s->rig.goal;
    }
    write_options(s);
}

void camera_start(session *s) {
    const options *o = &s->options;
    s->first_fov = NAN;
    if (s->shot->view.camera < s->shot->own_camera_count)
        return;
    // The stage frames the model for one shape of picture, and the window may take another.
    take_over(s, isnan(o->target[0]) ? model_centre(s) : (dvec3){o->target[0], o->target[1], o->target[2]});
    s->first_rig = s->rig;
    s->first_fov = o->fov;
}

static dvec3 pick_middle(session *s) {
    dvec3 point;
    camera_pick(s, s->options.size[0] / 2.0, s->options.size[1] / 2.0, &point);
    return point;
}

void camera_free(session *s) {
    if (!is_free(s))
        take_over(s, pick_middle(s));
    s->is_rig_moved = true;
}

void camera_begin_orbit(session *s) {
    camera_free(s);
    dvec3 offset = s->rig.goal.offset;
    double half_height = offset.z * tan(radians(s->options.fov) / 2);
    if (fabs(offset.y) >= half_height ||
        fabs(offset.x) >= half_height * s->options.size[0] / s->options.size[1])
        rig_set_pivot(&s->rig, pick_middle(s));
}

double camera_view_height(const session *s, dvec3 point) {
    affine camera = rig_camera(&s->rig.goal);
    return fabs(seen_from(&camera, point).z) * 2 * tan(radians(s->options.fov) / 2);
}

void camera_zoom(session *s, dvec3 point, double factor) {
    affine camera = rig_camera(&s->rig.goal);
    double share = dvec3_length(dvec3_sub(affine_column(&camera, 3), point)) * factor / shot_radius(s->shot);
    if (factor < 1 ? share > 2e-4 : share < 1e3)
        rig_zoom(&s->rig, point, factor);
}

void camera_focus(session *s, double x, double y) {
    dvec3 point;
    if (!camera_pick(s, x, y, &point)) {
        camera_frame_model(s);
        return;
    }
    camera_free(s);
    affine camera = rig_camera(&s->rig.goal);
    rig_focus(&s->rig, point, 0.6 * dvec3_length(dvec3_sub(affine_column(&camera, 3), point)));
}

// From just far enough to hold every corner of the bounds.
void camera_frame_model(session *s) {
    camera_free(s);
    rig_focus(&s->rig, model_centre(s), 0);
    affine centred = rig_camera(&s->rig.goal);
    double slope = FRAME_FILL * tan(radians(s->options.fov) / 2);
    double aspect = (double)s->options.size[0] / s->options.size[1], distance = shot_radius(s->shot);
    dbox box = s->shot->view.bounds;
    for (int i = 0; i < 8 && !dbox_is_empty(box); i++) {
        dvec3 corner = seen_from(&centred, (dvec3){i & 1 ? box.hi.x : box.lo.x, i & 2 ? box.hi.y : box.lo.y,
                                                   i & 4 ? box.hi.z : box.lo.z});
        distance = fmax(distance, corner.z + fmax(fabs(corner.x) / aspect, fabs(corner.y)) / slope);
    }
    rig_slide(&s->rig, (dvec3){0, 0, distance});
}

void camera_next(session *s) {
    options *o = &s->options;
    uint32_t count = s->shot->own_camera_count, *number = &s->shot->view.camera;
    if (count == 0) {
        s->rig = s->first_rig;
        o->fov = s->first_fov;
        write_options(s);
        session_say(s, "The scene has no camera, so this is the first view");
        return;
    }
    // From the rig, the way leads back to the camera that it left.
    *number = *number >= count ? 0 : (*number + !is_free(s)) % count;
    snprintf(s->camera, sizeof s->camera, "%u", *number);
    o->camera = *number ? s->camera : NULL;
    o->fov = o->eye[0] = o->target[0] = NAN;
    s->is_changed = true;
    const char *name = s->shot->scene.cameras[*number].name;
    session_say(s, "Camera %u%s%s", *number, name ? ": " : "", name ? name : "");
}
