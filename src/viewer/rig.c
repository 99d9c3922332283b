#include "viewer/rig.h"

#define STEEPEST radians(89.5)
#define EASE_SECONDS 0.045
#define ARRIVED 2e-4 // In radians and in distances to the pivot, this is under a pixel.

static affine axes_of(const rig_pose *pose) {
    dvec3 back = {sin(pose->yaw) * cos(pose->pitch), sin(pose->pitch), cos(pose->yaw) * cos(pose->pitch)};
    return affine_look_at((dvec3){0, 0, 0}, dvec3_scale(back, -1));
}

static dvec3 eye_of(const rig_pose *pose) {
    affine axes = axes_of(pose);
    return dvec3_add(pose->pivot, affine_direction(&axes, pose->offset));
}

static void place_eye(rig_pose *pose, dvec3 eye) {
    affine axes = axes_of(pose), inverse = affine_inverse(&axes);
    pose->offset = affine_direction(&inverse, dvec3_sub(eye, pose->pivot));
}

static void turn(rig_pose *pose, double yaw, double pitch) {
    pose->yaw += yaw;
    pose->pitch = fmin(fmax(pose->pitch + pitch, -STEEPEST), STEEPEST);
}

rig rig_from_camera(const affine *world_from_camera, dvec3 pivot) {
    dvec3 right = affine_column(world_from_camera, 0), back = affine_column(world_from_camera, 2);
    double pitch = atan2(back.y, hypot(back.x, back.z));
    rig_pose pose = {.pivot = pivot};
    turn(&pose, fabs(pitch) < STEEPEST ? atan2(back.x, back.z) : atan2(-right.z, right.x), pitch);
    place_eye(&pose, affine_column(world_from_camera, 3));
    return (rig){pose, pose};
}

affine rig_camera(const rig_pose *pose) {
    affine axes = axes_of(pose);
    return affine_from_columns(affine_column(&axes, 0), affine_column(&axes, 1), affine_column(&axes, 2),
                               eye_of(pose));
}

void rig_set_pivot(rig *r, dvec3 pivot) {
    dvec3 shown = eye_of(&r->shown), goal = eye_of(&r->goal);
    r->shown.pivot = r->goal.pivot = pivot;
    place_eye(&r->shown, shown);
    place_eye(&r->goal, goal);
}

void rig_orbit(rig *r, double yaw, double pitch) {
    turn(&r->goal, yaw, pitch);
}

// A head that lags behind the hand feels wrong, so this is not eased.
void rig_look(rig *r, double yaw, double pitch) {
    dvec3 shown = eye_of(&r->shown), goal = eye_of(&r->goal);
    turn(&r->shown, yaw, pitch);
    turn(&r->goal, yaw, pitch);
    place_eye(&r->shown, shown);
    place_eye(&r->goal, goal);
}

void rig_slide(rig *r, dvec3 step) {
    r->goal.offset = dvec3_add(r->goal.offset, step);
}

static dvec3 between(dvec3 from, dvec3 to, double share) {
    return dvec3_add(from, dvec3_scale(dvec3_sub(to, from), share));
}

void rig_zoom(rig *r, dvec3 point, double factor) {
    place_eye(&r->goal, between(point, eye_of(&r->goal), factor));
}

void rig_focus(rig *r, dvec3 point, double distance) {
    rig_set_pivot(r, point);
    r->goal.offset = (dvec3){0, 0, distance};
}

static double gap_of(const rig *r) {
    return fabs(r->goal.yaw - r->shown.yaw) + fabs(r->goal.pitch - r->shown.pitch) +
           dvec3_length(dvec3_sub(r->goal.offset, r->shown.offset)) /
               fmax(dvec3_length(r->goal.offset), 1e-300);
}

bool rig_ease(rig *r, double seconds) {
    double gap = gap_of(r), share = 1 - exp(-seconds / EASE_SECONDS);
    r->shown.yaw += (r->goal.yaw - r->shown.yaw) * share;
    r->shown.pitch += (r->goal.pitch - r->shown.pitch) * share;
    r->shown.offset = between(r->shown.offset, r->goal.offset, share);
    if (gap_of(r) < ARRIVED)
        r->shown = r->goal;
    return gap > 0;
}
