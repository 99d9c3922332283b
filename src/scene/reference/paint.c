#include "scene/reference/paint.h"

#include "base/srgb.h"

dvec3 paint_slope(double left, double right, double above, double below) {
    // Green points up the image, against v.
    dvec3 normal = dvec3_normalize((dvec3){left - right, below - above, 1.0 / PAINT_RELIEF_SIDE});
    return dvec3_add(paint_grey(0.5), dvec3_scale(normal, 0.5));
}

dvec3 paint_normals(double u, double v, const void *context) {
    const paint_relief *relief = context;
    const double step = 0.5 / PAINT_RELIEF_SIDE;
    return paint_slope(relief->height(u - step, v), relief->height(u + step, v), relief->height(u, v - step),
                       relief->height(u, v + step));
}

dvec3 paint_stored(uint32_t srgb) {
    return (dvec3){(srgb >> 16 & 255) / 255.0, (srgb >> 8 & 255) / 255.0, (srgb & 255) / 255.0};
}

dvec3 paint_linear(uint32_t srgb) {
    dvec3 stored = paint_stored(srgb);
    return (dvec3){srgb_to_linear(stored.x), srgb_to_linear(stored.y), srgb_to_linear(stored.z)};
}

dvec3 paint_hue(double turn) {
    double angle = 2 * PI * turn;
    dvec3 wave = {cos(angle), cos(angle - 2 * PI / 3), cos(angle + 2 * PI / 3)};
    return dvec3_add(paint_grey(0.55), dvec3_scale(wave, 0.4));
}

// The two lines of the lattice that a coordinate lies between, and the share of the second.
typedef struct lattice_span {
    uint32_t first, second;
    double share;
} lattice_span;

static inline lattice_span span_at(double u, uint32_t cells) {
    double x = paint_fraction(u) * cells;
    uint32_t whole = (uint32_t)x, first = whole < cells ? whole : 0;
    double t = x - whole;
    return (lattice_span){first, first + 1 < cells ? first + 1 : 0, t * t * (3 - 2 * t)};
}

static inline double noise_along_row(uint32_t row, lattice_span across, uint32_t cells) {
    return paint_chance(cells, row * cells + across.first) * (1 - across.share) +
           paint_chance(cells, row * cells + across.second) * across.share;
}

double paint_noise(double u, double v, uint32_t cells) {
    lattice_span across = span_at(u, cells), down = span_at(v, cells);
    return noise_along_row(down.first, across, cells) * (1 - down.share) +
           noise_along_row(down.second, across, cells) * down.share;
}
