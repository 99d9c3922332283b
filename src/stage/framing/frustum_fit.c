#include "stage/framing/frustum_fit.h"

#include "scene/shapes.h"
#include "stage/framing/sphere.h"
#include "stage/look/lights.h"

#define ORBIT_STEPS 16
#define CENTRING_STEPS 8

// Every direction is within 0.18 radians of one of this many, so the model reaches at most 1 / cos(0.18)
// times as far as it is measured to.
#define SPHERE_DIRECTIONS 256
#define SPHERE_SLACK 1.0165

// `axis` is 0 for the view's X, and 1 for its Y.
static double slope_of(const frustum_fit *f, int axis) {
    return f->fill * (f->vertical_fov > 0 ? tan(f->vertical_fov / 2) : 1) * (axis == 0 ? f->aspect : 1);
}

// Adds the outward normals of a view's right, left, top and bottom planes. In perspective, each has 1 along
// the view's Z.
static void reach_frustum(reach *r, const affine *axes, const frustum_fit *f) {
    for (int side = 0; side < 4; side++) {
        dvec3 outward =
            dvec3_scale(affine_column(axes, side / 2), (side % 2 ? -1 : 1) / slope_of(f, side / 2));
        reach_toward(r, dvec3_add(outward, dvec3_scale(affine_column(axes, 2), f->vertical_fov > 0)));
    }
}

// Returns the place, along the view's axes, of the nearest frustum that lies outside four planes.
static dvec3 apex_of(const frustum_fit *f, const double limit[4]) {
    return (dvec3){(limit[0] - limit[1]) * slope_of(f, 0) / 2, (limit[2] - limit[3]) * slope_of(f, 1) / 2,
                   fmax(limit[0] + limit[1], limit[2] + limit[3]) / 2};
}

bool fit_tightly(const frustum_fit *f, double floor, dvec3 *eye, failure *why) {
    reach r = {0};
    reach_frustum(&r, &f->axes, f);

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
    *eye = affine_direction(&f->axes, apex_of(f, limit));
    return true;
}

// Along the axis that has room to spare, the model is centred by the narrower wedge that touches it on both
// sides and has its edge as far back as the eye. Wedges of a few slopes are measured, and two are
// interpolated.
static bool centre_along(const frustum_fit *f, int axis, double depth, double *middle, failure *why) {
    dvec3 across = affine_column(&f->axes, axis), back = affine_column(&f->axes, 2);
    double step = slope_of(f, axis) / CENTRING_STEPS;
    reach r = {0};
    for (int i = 0; i <= CENTRING_STEPS; i++) {
        reach_toward(&r, dvec3_add(dvec3_scale(back, i * step), across));
        reach_toward(&r, dvec3_sub(dvec3_scale(back, i * step), across));
    }
    if (!survey_measure(f->survey, f->animation, &r, why))
        return false;
    double last_excess = 0;
    for (int i = 0; i <= CENTRING_STEPS; i++) {
        const double *sides = r.farthest + 2 * (size_t)i;
        double excess = (sides[0] + sides[1]) / 2 - i * step * depth, own = (sides[0] - sides[1]) / 2;
        *middle = i > 0 && excess < 0 ? own + (*middle - own) * excess / (excess - last_excess) : own;
        if (excess <= 0)
            break;
        last_excess = excess;
    }
    return true;
}

bool fit_centred(const frustum_fit *f, dvec3 *eye, failure *why) {
    reach r = {0};
    reach_frustum(&r, &f->axes, f);
    if (!survey_measure(f->survey, f->animation, &r, why))
        return false;
    dvec3 apex = apex_of(f, r.farthest);
    bool is_wide = r.farthest[0] + r.farthest[1] > r.farthest[2] + r.farthest[3];
    if (!centre_along(f, is_wide, apex.z, is_wide ? &apex.y : &apex.x, why))
        return false;
    *eye = affine_direction(&f->axes, apex);
    return true;
}

bool fit_around(const frustum_fit *f, dvec3 target, bool circles, double *size, failure *why) {
    reach r = {0};
    for (int step = 0; step < (circles ? ORBIT_STEPS : 1); step++) {
        affine turn = shape_placed((dvec3){0, 0, 0}, 2 * PI * step / ORBIT_STEPS, 1);
        affine axes = affine_multiply(&turn, &f->axes);
        reach_frustum(&r, &axes, f);
    }
    if (!survey_measure(f->survey, f->animation, &r, why))
        return false;
    *size = 0;
    for (int i = 0; i < r.count; i++)
        *size = fmax(*size, r.farthest[i] - dvec3_dot(r.directions[i], target));
    return true;
}

bool fit_sphere(const frustum_fit *f, dvec3 target, double *size, failure *why) {
    double radius = 0;
    for (uint32_t first = 0; first < SPHERE_DIRECTIONS; first += REACH_MAX_DIRECTIONS) {
        reach r = {0};
        for (uint32_t i = 0; i < REACH_MAX_DIRECTIONS; i++) {
            affine axes = sphere_place_camera(&(view_sphere){0}, first + i, SPHERE_DIRECTIONS);
            reach_toward(&r, affine_column(&axes, 2));
        }
        if (!survey_measure(f->survey, f->animation, &r, why))
            return false;
        for (int i = 0; i < r.count; i++)
            radius = fmax(radius, SPHERE_SLACK * (r.farthest[i] - dvec3_dot(r.directions[i], target)));
    }
    double slope = fmin(slope_of(f, 0), slope_of(f, 1));
    *size = radius / slope * (f->vertical_fov > 0 ? hypot(1, slope) : 1);
    return true;
}

bool fit_outline(const frustum_fit *f, dvec3 *target, double *half_height, failure *why) {
    reach r = {0};
    reach_frustum(&r, &f->axes, f);
    if (!survey_measure(f->survey, f->animation, &r, why))
        return false;
    dvec3 apex = apex_of(f, r.farthest);
    *half_height = apex.z;
    apex.z = dvec3_dot(*target, affine_column(&f->axes, 2));
    *target = affine_direction(&f->axes, apex);
    return true;
}
