#include "viewer/camera.h"

#include <string.h>

#define ORTHOGRAPHIC_STAND_IN 20 // The degrees of the view that takes over from an orthographic one.
#define FRAME_FILL 0.95
#define PICK_SHARE 1e-5 // Of the view's height, so that a pick's samples all meet one surface.

// Without any scale or shear.
static affine place_of(const gnr_camera *camera) {
    affine place = affine_from_doubles(camera->world_from_camera);
    dvec3 back = dvec3_normalize(affine_column(&place, 2));
    dvec3 right = dvec3_normalize(dvec3_cross(affine_column(&place, 1), back));
    return affine_from_columns(right, dvec3_cross(back, right), back, affine_column(&place, 3));
}

static dvec3 seen_from(const affine *camera, dvec3 point) {
    affine inverse = affine_inverse(camera);
    return affine_direction(&inverse, dvec3_sub(point, affine_column(camera, 3)));
}

static dvec3 model_centre(const session *s) {
    return dbox_centre(session_bounds(s));
}

// Rounded well under a pixel, so that the command is short.
static void store_point(double *field, dvec3 point, double view_height) {
    double scale = pow(10, fmin(fmax(ceil(-log10(3e-5 * view_height)), 0), 22));
    field[0] = round(point.x * scale) / scale;
    field[1] = round(point.y * scale) / scale;
    field[2] = round(point.z * scale) / scale;
}

static double reach_of(const session *s) {
    return fmax(dvec3_length(s->rig.shown.offset), 1e-3 * session_radius(s));
}

static void write_settings(session *s) {
    affine camera = rig_camera(&s->rig.shown);
    double reach = reach_of(s), view_height = reach * fmin(radians(s->settings.fov), 1);
    store_point(s->settings.eye, affine_column(&camera, 3), view_height);
    store_point(s->settings.target, affine_point(&camera, (dvec3){0, 0, -reach}), view_height);
    s->settings.camera = (selector){0};
    s->settings.views.count = 0;
    s->settings.margin = NAN;
    // Under --ortho the view stays flat, and shows as much as the rig's does at its pivot.
    if (s->settings.ortho.is_on) {
        double height[3];
        store_point(height, (dvec3){2 * s->rig.shown.offset.z * tan(radians(s->settings.fov) / 2), 0, 0},
                    view_height);
        s->settings.ortho.size = fmax(height[0], 1e-4 * session_radius(s));
    }
    s->is_moving = true;
}

void camera_advance(session *s, double seconds) {
    if (shot_is_aimed(&s->settings) && (rig_ease(&s->rig, seconds) || s->is_rig_moved))
        write_settings(s);
    s->is_rig_moved = false;
}

// The renderer knows the poses and the cut-outs, so it answers: with a depth picture of one narrow pixel.
static double depth_along(session *s, gnr_camera lens, dvec3 origin, dvec3 direction) {
    affine axes = affine_look_at((dvec3){0, 0, 0}, direction);
    affine place = affine_from_columns(affine_column(&axes, 0), affine_column(&axes, 1),
                                       affine_column(&axes, 2), origin);
    memcpy(lens.world_from_camera, place.m, sizeof place.m);
    lens.vertical_fov *= PICK_SHARE;
    lens.half_height *= PICK_SHARE;
    gnr_frame_desc frame = shot_frame(&s->shot, &s->settings);
    frame.shadows = GNR_SHADOWS_OFF;
    frame.outputs = GNR_OUTPUT_DEPTH;
    frame.keeps_floats = true;
    float pixel[4];
    // A failure that lasts is reported by the next frame.
    bool ok = session_draw(s, &lens, &frame, (uint32_t[]){1, 1}, &(failure){0}) &&
              gnr_read(s->renderer, GNR_OUTPUT_DEPTH, GNR_FORMAT_FLOAT, pixel, sizeof pixel, NULL);
    s->has_picture = false;
    s->is_moving = true;
    return ok && isnormal(pixel[0]) ? pixel[0] : 0;
}

bool camera_pick(session *s, double x, double y, dvec3 *point) {
    const uint32_t *size = s->settings.size;
    gnr_camera lens = session_pose(s);
    affine camera = place_of(&lens);
    bool is_flat = lens.orthographic;
    double pixel = 2 * (is_flat ? lens.half_height : tan(lens.vertical_fov / 2)) / size[1];
    dvec3 across = {(x - size[0] / 2.0) * pixel, (size[1] / 2.0 - y) * pixel, 0};
    dvec3 origin = affine_point(&camera, dvec3_scale(across, is_flat));
    dvec3 ray = affine_direction(&camera, dvec3_add(dvec3_scale(across, !is_flat), (dvec3){0, 0, -1}));
    double usual = shot_is_aimed(&s->settings)
                       ? reach_of(s)
                       : fmax(-seen_from(&camera, model_centre(s)).z, session_radius(s) / 4);
    double depth = depth_along(s, lens, origin, ray) / dvec3_length(ray);
    // The ground near the horizon is too far to be what was meant.
    bool is_surface = depth > 0 && depth < fmax(4 * usual, 2 * session_radius(s));
    *point = dvec3_add(origin, dvec3_scale(ray, is_surface ? depth : usual));
    return is_surface;
}

static void take_over(session *s, dvec3 pivot) {
    gnr_camera lens = session_pose(s);
    affine camera = place_of(&lens);
    s->rig = rig_from_camera(&camera, pivot);
    s->settings.fov = round(1e4 * lens.vertical_fov / radians(1)) / 1e4;
    if (lens.orthographic) {
        s->settings.fov = ORTHOGRAPHIC_STAND_IN;
        s->rig.goal.offset.z = lens.half_height / tan(radians(ORTHOGRAPHIC_STAND_IN) / 2);
        s->rig.shown = s->rig.goal;
    }
    write_settings(s);
}

void camera_start(session *s) {
    const shot_settings *settings = &s->settings;
    s->first_fov = NAN;
    if (s->shot.camera < s->shot.own_camera_count)
        return;
    // The stage frames the model for one shape of picture, and the window may take another.
    take_over(s, isnan(settings->target[0]) ? model_centre(s) : dvec3_from_doubles(settings->target));
    s->first_rig = s->rig;
    s->first_fov = settings->fov;
}

static dvec3 pick_middle(session *s) {
    dvec3 point;
    camera_pick(s, s->settings.size[0] / 2.0, s->settings.size[1] / 2.0, &point);
    return point;
}

void camera_free(session *s) {
    if (!shot_is_aimed(&s->settings))
        take_over(s, pick_middle(s));
    s->is_rig_moved = true;
}

void camera_begin_orbit(session *s) {
    camera_free(s);
    dvec3 offset = s->rig.goal.offset;
    double half_height = offset.z * tan(radians(s->settings.fov) / 2);
    if (fabs(offset.y) >= half_height ||
        fabs(offset.x) >= half_height * s->settings.size[0] / s->settings.size[1])
        rig_set_pivot(&s->rig, pick_middle(s));
}

double camera_view_height(const session *s, dvec3 point) {
    affine camera = rig_camera(&s->rig.goal);
    return fabs(seen_from(&camera, point).z) * 2 * tan(radians(s->settings.fov) / 2);
}

void camera_zoom(session *s, dvec3 point, double factor) {
    affine camera = rig_camera(&s->rig.goal);
    double share = dvec3_length(dvec3_sub(affine_column(&camera, 3), point)) * factor / session_radius(s);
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
    double slope = FRAME_FILL * tan(radians(s->settings.fov) / 2);
    double aspect = (double)s->settings.size[0] / s->settings.size[1], distance = session_radius(s);
    dbox box = session_bounds(s);
    for (int i = 0; i < 8; i++) {
        dvec3 corner = seen_from(&centred, (dvec3){i & 1 ? box.hi.x : box.lo.x, i & 2 ? box.hi.y : box.lo.y,
                                                   i & 4 ? box.hi.z : box.lo.z});
        distance = fmax(distance, corner.z + fmax(fabs(corner.x) / aspect, fabs(corner.y)) / slope);
    }
    rig_slide(&s->rig, (dvec3){0, 0, distance});
}

void camera_next(session *s) {
    shot_settings *settings = &s->settings;
    uint32_t count = s->shot.own_camera_count, *number = &s->shot.camera;
    if (count == 0) {
        s->rig = s->first_rig;
        settings->fov = s->first_fov;
        write_settings(s);
        session_say(s, "The scene has no camera, so this is the first view");
        return;
    }
    // From the rig, the way leads back to the camera that it left.
    *number = *number >= count ? 0 : (*number + !shot_is_aimed(&s->settings)) % count;
    settings->camera = *number || settings->studio ? select_number(*number) : (selector){0};
    settings->fov = NAN;
    settings->ortho = (sized_switch){NAN, false};
    shot_drop_aim(settings);
    s->is_changed = true;
    session_say_named(s, "Camera", *number, session_pose(s).name);
}
