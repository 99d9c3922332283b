// The geometry of an equirectangular image, whose rows run from +Y down to -Y. The middle of a row faces -Z.
#ifndef GNOMON_SKY_GRID_H
#define GNOMON_SKY_GRID_H

#include "base/linear.h"
#include "base/vectors.h"

#include <stddef.h>

// It is twice as wide as it is high.
typedef struct sky_grid {
    uint32_t width;
    vec3 *texels;
} sky_grid;

static inline size_t grid_texel_count(uint32_t width) {
    return (size_t)width * width / 2;
}

// Returns the angle from the zenith to the middle of a row.
static inline double polar_angle_of(uint32_t row, uint32_t height) {
    return PI * (row + 0.5) / height;
}

// Returns the angle from -Z, clockwise from above, to the middle of a column.
static inline double azimuth_of(uint32_t column, uint32_t width) {
    return 2 * PI * ((column + 0.5) / width - 0.5);
}

static inline dvec3 direction_at(double polar_angle, double azimuth) {
    return (dvec3){sin(polar_angle) * sin(azimuth), cos(polar_angle), -sin(polar_angle) * cos(azimuth)};
}

static inline double texel_solid_angle(uint32_t row, uint32_t width, uint32_t height) {
    return 4 * PI / width * sin(polar_angle_of(row, height)) * sin(PI / 2 / height);
}

static inline void add_weighted(vec3 *sum, vec3 color, float weight) {
    *sum = (vec3){sum->x + color.x * weight, sum->y + color.y * weight, sum->z + color.z * weight};
}

static inline double brightness_of(vec3 color) {
    return ((double)color.x + color.y + color.z) / 3;
}

#endif
