// Colours and seeded patterns for procedural textures.
#ifndef GNOMON_SCENE_REFERENCE_PAINT_H
#define GNOMON_SCENE_REFERENCE_PAINT_H

#include "base/linear.h"
#include "base/random.h"

#include <stdint.h>

// A painter returns the texel at (u, v) as it is stored, with each channel from 0 to 1.
typedef dvec3 painter(double u, double v, const void *context);

// A height field gives the height at (u, v), in units of the texture's width.
typedef struct paint_relief {
    double (*height)(double u, double v);
} paint_relief;

#define PAINT_RELIEF_SIDE 512 // Slopes are measured across one texel of an image of this size.

// Returns a normal map's texel from the heights at the middles of its edges.
dvec3 paint_slope(double left, double right, double above, double below);

// Paints the normal map of the paint_relief in `context`.
dvec3 paint_normals(double u, double v, const void *context);

// These convert 0xRRGGBB to its stored sRGB values, and to a linear colour.
dvec3 paint_stored(uint32_t srgb);
dvec3 paint_linear(uint32_t srgb);

// Returns a bright colour of the hue circle, on which 0 and 1 are both red.
dvec3 paint_hue(double turn);

// Hashes its arguments to a number in [0, 1). Unlike draws from a generator, several calls in one expression
// do not depend on the order in which a compiler evaluates them.
static inline double paint_chance(uint32_t seed, uint32_t index) {
    rng r = {(uint64_t)seed << 32 | index};
    return rng_between(&r, 0, 1);
}

// Returns smooth noise in [0, 1), which has `cells` features per unit of u and of v, and repeats every unit.
double paint_noise(double u, double v, uint32_t cells);

static inline dvec3 paint_grey(double level) {
    return (dvec3){level, level, level};
}

static inline dvec3 paint_mix(dvec3 a, dvec3 b, double share) {
    return dvec3_add(a, dvec3_scale(dvec3_sub(b, a), share));
}

static inline double paint_fraction(double x) {
    // Without SSE4.1, floor is slow enough to be worth avoiding for the numbers that need none.
    return x >= 0 && x < 1 ? x : x - floor(x);
}

// Returns the smoothstep from 0 at `from` to 1 at `to`.
static inline double paint_ramp(double from, double to, double x) {
    double t = (x - from) / (to - from);
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

#endif
