// Vectors, rotations and affine maps in double precision.
#ifndef GNOMON_BASE_LINEAR_H
#define GNOMON_BASE_LINEAR_H

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

typedef struct dvec3 {
    double x, y, z;
} dvec3;

typedef struct dquat {
    double x, y, z, w;
} dquat;

// A row-major 3 x 4 matrix, whose last column is the translation.
typedef struct affine {
    double m[3][4];
} affine;

// An axis-aligned bounding box. It is empty while lo > hi.
typedef struct dbox {
    dvec3 lo, hi;
} dbox;

static inline double radians(double angle) {
    return angle * (PI / 180);
}

static inline dvec3 dvec3_from_floats(const float *v) {
    return (dvec3){v[0], v[1], v[2]};
}

static inline dvec3 dvec3_from_doubles(const double *v) {
    return (dvec3){v[0], v[1], v[2]};
}

static inline void dvec3_store(double *to, dvec3 v) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}

static inline dvec3 dvec3_add(dvec3 a, dvec3 b) {
    return (dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dvec3 dvec3_sub(dvec3 a, dvec3 b) {
    return (dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dvec3 dvec3_scale(dvec3 a, double s) {
    return (dvec3){a.x * s, a.y * s, a.z * s};
}

static inline dvec3 dvec3_multiply(dvec3 a, dvec3 b) {
    return (dvec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline dvec3 dvec3_abs(dvec3 v) {
    return (dvec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double dvec3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec3 dvec3_cross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dvec3_length(dvec3 a) {
    return sqrt(dvec3_dot(a, a));
}

// Zero stays zero.
static inline dvec3 dvec3_normalize(dvec3 a) {
    double length = dvec3_length(a);
    return length > 0 ? dvec3_scale(a, 1 / length) : a;
}

static inline bool dvec3_is_finite(dvec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline dquat dquat_from_axis_angle(dvec3 unit_axis, double angle) {
    dvec3 v = dvec3_scale(unit_axis, sin(angle / 2));
    return (dquat){v.x, v.y, v.z, cos(angle / 2)};
}

static inline affine affine_identity(void) {
    return (affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

static inline affine affine_from_columns(dvec3 x, dvec3 y, dvec3 z, dvec3 origin) {
    return (affine){{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

static inline affine affine_from_doubles(const double rows[3][4]) {
    affine a;
    for (int i = 0; i < 12; i++)
        a.m[i / 4][i % 4] = rows[i / 4][i % 4];
    return a;
}

static inline dvec3 affine_column(const affine *a, int column) {
    return (dvec3){a->m[0][column], a->m[1][column], a->m[2][column]};
}

// Scales, then rotates, then translates. The rotation need not be of unit length.
static inline affine affine_from_trs(dvec3 translation, dquat q, dvec3 scale) {
    double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    double s = norm > 0 ? 2 / norm : 0;
    dvec3 x = {1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w), s * (q.x * q.z - q.y * q.w)};
    dvec3 y = {s * (q.x * q.y - q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.x * q.w)};
    dvec3 z = {s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w), 1 - s * (q.x * q.x + q.y * q.y)};
    return affine_from_columns(dvec3_scale(x, scale.x), dvec3_scale(y, scale.y), dvec3_scale(z, scale.z),
                               translation);
}

// Returns a frame at `eye` whose -Z points at `target`, with its +Y as near to the world's as it can be.
static inline affine affine_look_at(dvec3 eye, dvec3 target) {
    dvec3 back = dvec3_normalize(dvec3_sub(eye, target));
    dvec3 level = {back.z, 0, -back.x};
    dvec3 right = dvec3_length(level) > 1e-9 ? dvec3_normalize(level) : (dvec3){1, 0, 0};
    return affine_from_columns(right, dvec3_cross(back, right), back, eye);
}

static inline dvec3 affine_direction(const affine *a, dvec3 v) {
    return (dvec3){a->m[0][0] * v.x + a->m[0][1] * v.y + a->m[0][2] * v.z,
                   a->m[1][0] * v.x + a->m[1][1] * v.y + a->m[1][2] * v.z,
                   a->m[2][0] * v.x + a->m[2][1] * v.y + a->m[2][2] * v.z};
}

static inline dvec3 affine_point(const affine *a, dvec3 p) {
    return dvec3_add(affine_direction(a, p), affine_column(a, 3));
}

// Returns the transform that applies `b` and then `a`.
static inline affine affine_multiply(const affine *a, const affine *b) {
    return affine_from_columns(
        affine_direction(a, affine_column(b, 0)), affine_direction(a, affine_column(b, 1)),
        affine_direction(a, affine_column(b, 2)), affine_point(a, affine_column(b, 3)));
}

static inline double affine_determinant(const affine *a) {
    return dvec3_dot(affine_column(a, 0), dvec3_cross(affine_column(a, 1), affine_column(a, 2)));
}

// The result is not finite if the determinant is zero.
static inline affine affine_inverse(const affine *a) {
    double scale = 1 / affine_determinant(a);
    affine inverse;
    for (int i = 0; i < 3; i++) {
        dvec3 row =
            dvec3_scale(dvec3_cross(affine_column(a, (i + 1) % 3), affine_column(a, (i + 2) % 3)), scale);
        inverse.m[i][0] = row.x;
        inverse.m[i][1] = row.y;
        inverse.m[i][2] = row.z;
        inverse.m[i][3] = -dvec3_dot(row, affine_column(a, 3));
    }
    return inverse;
}

static inline bool affine_is_finite(const affine *a) {
    return dvec3_is_finite(affine_column(a, 0)) && dvec3_is_finite(affine_column(a, 1)) &&
           dvec3_is_finite(affine_column(a, 2)) && dvec3_is_finite(affine_column(a, 3));
}

static inline dbox dbox_empty(void) {
    return (dbox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool dbox_is_empty(dbox box) {
    return box.lo.x > box.hi.x;
}

static inline dbox dbox_union(dbox a, dbox b) {
    return (dbox){{a.lo.x < b.lo.x ? a.lo.x : b.lo.x, a.lo.y < b.lo.y ? a.lo.y : b.lo.y,
                   a.lo.z < b.lo.z ? a.lo.z : b.lo.z},
                  {a.hi.x > b.hi.x ? a.hi.x : b.hi.x, a.hi.y > b.hi.y ? a.hi.y : b.hi.y,
                   a.hi.z > b.hi.z ? a.hi.z : b.hi.z}};
}

static inline dbox dbox_with_point(dbox box, dvec3 p) {
    return dbox_union(box, (dbox){p, p});
}

static inline bool dbox_touches(dbox a, dbox b) {
    return a.lo.x <= b.hi.x && a.lo.y <= b.hi.y && a.lo.z <= b.hi.z && b.lo.x <= a.hi.x && b.lo.y <= a.hi.y &&
           b.lo.z <= a.hi.z;
}

static inline dvec3 dbox_centre(dbox box) {
    return dvec3_scale(dvec3_add(box.lo, box.hi), 0.5);
}

// Returns 0 for an empty box.
static inline double dbox_diagonal(dbox box) {
    return dbox_is_empty(box) ? 0 : dvec3_length(dvec3_sub(box.hi, box.lo));
}

static inline bool dbox_holds(dbox box, dvec3 p) {
    return p.x >= box.lo.x && p.y >= box.lo.y && p.z >= box.lo.z && p.x <= box.hi.x && p.y <= box.hi.y &&
           p.z <= box.hi.z;
}

static inline dbox dbox_sum(dbox a, dbox b) {
    return (dbox){dvec3_add(a.lo, b.lo), dvec3_add(a.hi, b.hi)};
}

static inline dbox dbox_scaled(dbox box, double factor) {
    dvec3 lo = dvec3_scale(box.lo, factor);
    return dbox_with_point((dbox){lo, lo}, dvec3_scale(box.hi, factor));
}

static inline dbox dbox_widened(dbox box, double margin) {
    return dbox_sum(box, (dbox){{-margin, -margin, -margin}, {margin, margin, margin}});
}

static inline dvec3 dbox_corner_toward(dbox box, dvec3 direction) {
    return (dvec3){direction.x > 0 ? box.hi.x : box.lo.x, direction.y > 0 ? box.hi.y : box.lo.y,
                   direction.z > 0 ? box.hi.z : box.lo.z};
}

// Returns the box around a transformed box, which must not be empty.
static inline dbox dbox_mapped(dbox box, const affine *a) {
    dvec3 centre = affine_point(a, dbox_centre(box));
    dvec3 half = dvec3_scale(dvec3_sub(box.hi, box.lo), 0.5);
    double reach[3];
    for (int i = 0; i < 3; i++)
        reach[i] = fabs(a->m[i][0]) * half.x + fabs(a->m[i][1]) * half.y + fabs(a->m[i][2]) * half.z;
    dvec3 extent = {reach[0], reach[1], reach[2]};
    return (dbox){dvec3_sub(centre, extent), dvec3_add(centre, extent)};
}

#endif
