// Colours and seeded patterns for procedural textures.
#ifndef GNOMON_SCENE_REFERENCE_PAINT_H
#define GNOMON_SCENE_REFERENCE_PAINT_H

#include "base/linear.h"

#include <stdint.h>

// The texel at (u, v), as it is stored: each channel from 0 to 1.
typedef dvec3 painter(double u, double v, const void *context);

// A surface's height at (u, v), in units of the texture's width.
typedef struct paint_relief {
    double (*height)(double u, double v);
} paint_relief;

// A painter of the normal map of the paint_relief in `context`.
dvec3 paint_normals(double u, double v, const void *context);

// 0xRRGGBB as it is stored, and as a linear colour.
dvec3 paint_stored(uint32_t srgb);
dvec3 paint_linear(uint32_t srgb);

// A bright colour, from red at 0 round to red at 1.
dvec3 paint_hue(double turn);

// In [0, 1), a function of its arguments alone. Unlike draws from a generator, several in one expression do
// not depend on the order in which a compiler evaluates them.
double paint_chance(uint32_t seed, uint32_t index);

// Smooth noise in [0, 1), with `cells` features to a unit of u and of v, that repeats every unit.
double paint_noise(double u, double v, uint32_t cells);

static inline dvec3 paint_grey(double level) {
    return (dvec3){level, level, level};
}

static inline dvec3 paint_mix(dvec3 a, dvec3 b, double share) {
    return dvec3_add(a, dvec3_scale(dvec3_sub(b, a), share));
}

static inline double paint_fraction(double x) {
    return x - floor(x);
}

// Eases from 0 at `from` to 1 at `to`.
static inline double paint_ramp(double from, double to, double x) {
    double t = (x - from) / (to - from);
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

#endif
