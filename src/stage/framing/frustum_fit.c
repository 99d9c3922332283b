#include "stage/framing/frustum_fit.h"

#include "stage/look/lights.h"

#define CAMERA_YAW radians(30)
#define CAMERA_PITCH radians(21)
#define FRAME_FILL 0.92
#define ORBIT_STEPS 16

// Returns the axes of a camera at the origin.
static affine portrait_axes(double yaw) {
    dvec3 back = {sin(yaw) * cos(CAMERA_PITCH), sin(CAMERA_PITCH), cos(yaw) * cos(CAMERA_PITCH)};
    return affine_look_at((dvec3){0, 0, 0}, dvec3_scale(back, -1));
}

// Adds the outward normals of a view's right, left, top and bottom planes, each with 1 along the view's Z.
static void reach_frustum(reach *r, const affine *axes, const frustum_fit *f) {
    for (int side = 0; side < 4; side++) {
        double slope = FRAME_FILL * tan(f->vertical_fov / 2) * (side < 2 ? f->aspect : 1);
        dvec3 outward = dvec3_scale(affine_column(axes, side / 2), (side % 2 ? -1 : 1) / slope);
        reach_toward(r, dvec3_add(outward, affine_column(axes, 2)));
    }
}

bool fit_tightly(const frustum_fit *f, double floor, affine *world_from_camera, failure *why) {
    affine axes = portrait_axes(CAMERA_YAW);
    dvec3 right = affine_column(&axes, 0), up = affine_column(&axes, 1), back = affine_column(&axes, 2);
    reach r = {0};
    reach_frustum(&r, &axes, f);

    // A point's shadow is linear in the point, so it too reaches along a direction.
    dvec3 sun = bearing_direction(DEFAULT_SUN);
    double drop[4] = {0};
    for (int side = 0; side < 4 && !isnan(floor); side++) {
        drop[side] = dvec3_dot(r.directions[side], sun) / sun.y;
        reach_toward(&r, dvec3_sub(r.directions[side], (dvec3){0, drop[side], 0}));
    }
    if (!survey_measure(f->survey, f->animation, &r, why))
        return false;
    double *limit = r.farthest;
    for (int side = 0; side < 4 && !isnan(floor); side++)
        limit[side] = fmax(limit[side], limit[4 + side] + drop[side] * floor);

    double x = (limit[0] - limit[1]) / (2 * dvec3_dot(r.directions[0], right));
    double y = (limit[2] - limit[3]) / (2 * dvec3_dot(r.directions[2], up));
    double z = fmax(limit[0] + limit[1], limit[2] + limit[3]) / 2;
    *world_from_camera = affine_from_columns(right, up, back, affine_direction(&axes, (dvec3){x, y, z}));
    return true;
}

bool fit_around(const frustum_fit *f, dvec3 target, double distance, bool circles, affine *world_from_camera,
                failure *why) {
    reach r = {0};
    for (int step = 0; step < (circles ? ORBIT_STEPS : 1); step++) {
        affine axes = portrait_axes(CAMERA_YAW + 2 * PI * step / ORBIT_STEPS);
        reach_frustum(&r, &axes, f);
    }
    if (!survey_measure(f->survey, f->animation, &r, why))
        return false;
    for (int i = 0; i < r.count; i++)
        distance = fmax(distance, r.farthest[i] - dvec3_dot(r.directions[i], target));
    affine axes = portrait_axes(CAMERA_YAW);
    *world_from_camera =
        affine_look_at(dvec3_add(target, dvec3_scale(affine_column(&axes, 2), distance)), target);
    return true;
}
