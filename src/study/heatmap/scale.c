#include "study/heatmap/scale.h"

#include "base/srgb.h"

#define NO_VALUE_GREY 140

typedef struct oklch {
    double lightness, chroma, hue; // The hue is in degrees.
} oklch;

// A helix from indigo through rose and orange to yellow. Its chroma is all that sRGB has along the whole way.
static oklch sequential(double share) {
    return (oklch){0.30 + 0.63 * share, 0.138, 268 + 198 * share};
}

// Two straight lines from white: to blue below the midpoint, and to red above it.
static oklch diverging(double share) {
    double away = fabs(2 * share - 1);
    return (oklch){0.98 - 0.52 * away, 0.15 * away, share < 0.5 ? 257 : 34};
}

static dvec3 linear_from_oklch(oklch c) {
    double a = c.chroma * cos(radians(c.hue)), b = c.chroma * sin(radians(c.hue));
    dvec3 cones = {pow(c.lightness + 0.3963377774 * a + 0.2158037573 * b, 3),
                   pow(c.lightness - 0.1055613458 * a - 0.0638541728 * b, 3),
                   pow(c.lightness - 0.0894841775 * a - 1.2914855480 * b, 3)};
    return (dvec3){dvec3_dot(cones, (dvec3){4.0767416621, -3.3077115913, 0.2309699292}),
                   dvec3_dot(cones, (dvec3){-1.2684380046, 2.6097574011, -0.3413193965}),
                   dvec3_dot(cones, (dvec3){-0.0041960863, -0.7034186147, 1.7076147010})};
}

uint32_t scale_level(const gnr_heatmap_desc *d, double value) {
    if (!isfinite(value))
        return SCALE_NO_VALUE;
    double low = d->range[0], high = d->range[1];
    value = fmin(fmax(value, low), high);
    if (!isnan(d->midpoint)) {
        double arm = fmax(high - d->midpoint, d->midpoint - low);
        low = d->midpoint - arm;
        high = d->midpoint + arm;
    }
    return (uint32_t)lround((value - low) / (high - low) * (SCALE_LEVELS - 1));
}

void scale_color(const gnr_heatmap_desc *d, uint32_t level, uint8_t srgb[3]) {
    double share = (double)level / (SCALE_LEVELS - 1), linear[3];
    dvec3_store(linear, linear_from_oklch(isnan(d->midpoint) ? sequential(share) : diverging(share)));
    for (int i = 0; i < 3; i++)
        srgb[i] = level == SCALE_NO_VALUE
                      ? NO_VALUE_GREY
                      : (uint8_t)lround(255 * linear_to_srgb(fmin(fmax(linear[i], 0), 1)));
}
