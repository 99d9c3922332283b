// Shaders have no doubles, so a world position is stored as an anchor and a float offset. The anchor is the
// integer coordinates of a cell that is 64 units wide, and the offset is from that cell's centre.
#ifndef GNOMON_BASE_ANCHOR_H
#define GNOMON_BASE_ANCHOR_H

#define ANCHOR_CELL 64.0

#ifdef VULKAN

vec3 anchored(ivec3 anchor, vec3 offset, ivec3 origin) {
    precise vec3 position = fma(vec3(anchor - origin), vec3(ANCHOR_CELL), offset);
    return position;
}

#else

#include "base/linear.h"
#include "base/vectors.h"

// The cell is clamped so that anchors subtract without overflow. Beyond that, the offset carries the rest.
static inline int32_t anchor_cell(double coordinate) {
    double cell = coordinate / ANCHOR_CELL + 0.5, limit = 0x1p30 - 1;
    cell = cell > limit ? limit : cell > -limit ? cell : -limit;
    // This rounds down, without the call that floor() takes on many processors.
    return (int32_t)cell - ((int32_t)cell > cell);
}

static inline ivec3 anchor_near(dvec3 p) {
    return (ivec3){anchor_cell(p.x), anchor_cell(p.y), anchor_cell(p.z)};
}

static inline bool is_same_anchor(ivec3 a, ivec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline dvec3 anchor_position(ivec3 anchor) {
    return (dvec3){anchor.x * ANCHOR_CELL, anchor.y * ANCHOR_CELL, anchor.z * ANCHOR_CELL};
}

static inline vec3 vec3_rounded(dvec3 v) {
    return (vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline vec3 vec3_from_floats(const float *v) {
    return (vec3){v[0], v[1], v[2]};
}

static inline dvec3 dvec3_from_vec3(vec3 v) {
    return (dvec3){v.x, v.y, v.z};
}

// Rounds a transform to rows of floats, with its translation taken from `origin`.
static inline void affine_to_rows(const affine *a, dvec3 origin, vec4 rows[3]) {
    const double from[3] = {origin.x, origin.y, origin.z};
    for (int i = 0; i < 3; i++)
        rows[i] =
            (vec4){(float)a->m[i][0], (float)a->m[i][1], (float)a->m[i][2], (float)(a->m[i][3] - from[i])};
}

static inline affine affine_from_rows(const vec4 rows[3]) {
    affine a;
    for (int i = 0; i < 3; i++) {
        a.m[i][0] = rows[i].x;
        a.m[i][1] = rows[i].y;
        a.m[i][2] = rows[i].z;
        a.m[i][3] = rows[i].w;
    }
    return a;
}

static inline dvec3 row_direction(vec4 row) {
    return (dvec3){row.x, row.y, row.z};
}

// Inverts the linear part of a transform, as it was rounded, and returns its determinant.
static inline double invert_rows(const vec4 rows[3], vec4 inverse_rows[3]) {
    dvec3 a = row_direction(rows[0]), b = row_direction(rows[1]), c = row_direction(rows[2]);
    dvec3 x = dvec3_cross(b, c), y = dvec3_cross(c, a), z = dvec3_cross(a, b);
    double determinant = dvec3_dot(a, x), scale = 1 / determinant;
    inverse_rows[0] = (vec4){(float)(x.x * scale), (float)(y.x * scale), (float)(z.x * scale), 0};
    inverse_rows[1] = (vec4){(float)(x.y * scale), (float)(y.y * scale), (float)(z.y * scale), 0};
    inverse_rows[2] = (vec4){(float)(x.z * scale), (float)(y.z * scale), (float)(z.z * scale), 0};
    return determinant;
}

#endif

#endif
