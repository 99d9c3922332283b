#include "scene/reference/paint.h"

#include "base/random.h"
#include "base/srgb.h"

dvec3 paint_normals(double u, double v, const void *context) {
    const paint_relief *relief = context;
    const double step = 1.0 / 1024;
    // Green points up the image, against v.
    dvec3 normal =
        dvec3_normalize((dvec3){relief->height(u - step, v) - relief->height(u + step, v),
                                relief->height(u, v + step) - relief->height(u, v - step), 2 * step});
    return dvec3_add(paint_grey(0.5), dvec3_scale(normal, 0.5));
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

double paint_chance(uint32_t seed, uint32_t index) {
    rng r = {(uint64_t)seed << 32 | index};
    return rng_between(&r, 0, 1);
}

static double lattice(double x, double y, uint32_t cells) {
    uint32_t column = (uint32_t)(x + cells) % cells;
    uint32_t row = (uint32_t)(y + cells) % cells;
    return paint_chance(cells, row * cells + column);
}

double paint_noise(double u, double v, uint32_t cells) {
    double x = paint_fraction(u) * cells;
    double y = paint_fraction(v) * cells;
    double across = paint_ramp(0, 1, paint_fraction(x));
    double down = paint_ramp(0, 1, paint_fraction(y));
    double upper = lattice(x, y, cells) * (1 - across) + lattice(x + 1, y, cells) * across;
    double lower = lattice(x, y + 1, cells) * (1 - across) + lattice(x + 1, y + 1, cells) * across;
    return upper * (1 - down) + lower * down;
}
