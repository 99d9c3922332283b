// Handles transforms that are singular or nearly so, which squash a mesh flat.
#ifndef GNOMON_BASE_FLAT_H
#define GNOMON_BASE_FLAT_H

#include "base/linear.h"

#define FLATTEST 1e-7 // An instance is given at least this ratio of thickness to width.

// This quick test needs no square root, and nearly every transform passes it. `volume` is the determinant.
static inline bool affine_is_far_from_flat(const affine *a, double volume) {
    double square = 0;
    for (int i = 0; i < 3; i++)
        square += dvec3_dot(affine_column(a, i), affine_column(a, i));
    return square > 1e-20 && volume * volume > 1e-12 * square * square * square;
}

// Exporters flatten a mesh with a scale of 0 on one axis, and hide it with 0 on all three. This gives a flat
// transform some thickness, and returns false for one that collapses to a line or a point.
static inline bool affine_make_invertible(affine *a) {
    if (affine_is_far_from_flat(a, affine_determinant(a)))
        return true;
    dvec3 columns[3];
    double largest = 0, widest = 0;
    int thinnest = 0;
    for (int i = 0; i < 3; i++)
        columns[i] = affine_column(a, i);
    for (int i = 0; i < 3; i++) {
        double area = dvec3_length(dvec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]));
        largest = fmax(largest, dvec3_length(columns[i]));
        thinnest = area > widest ? i : thinnest;
        widest = fmax(widest, area);
    }
    if (widest <= 1e-12 * largest * largest || widest < 1e-30)
        return false;
    double volume = affine_determinant(a), thickness = FLATTEST * sqrt(widest);
    if (fabs(volume) < thickness * widest) {
        dvec3 normal = dvec3_normalize(dvec3_cross(columns[(thinnest + 1) % 3], columns[(thinnest + 2) % 3]));
        columns[thinnest] =
            dvec3_add(columns[thinnest], dvec3_scale(normal, volume < 0 ? -thickness : thickness));
        *a = affine_from_columns(columns[0], columns[1], columns[2], affine_column(a, 3));
    }
    return true;
}

static inline double affine_longest_axis(const affine *a) {
    double size = 0;
    for (int i = 0; i < 3; i++)
        size = fmax(size, dvec3_length(affine_column(a, i)));
    return size;
}

// Returns the determinant over the cube of the longest axis. It is 1 for a rotation, 0 for a flat transform,
// and negative for a mirror.
static inline double affine_fullness(const affine *a) {
    double size = affine_longest_axis(a), cube = size * size * size;
    return cube > 0 ? affine_determinant(a) / cube : 0;
}

#endif
