#include "stage/look/clouds.h"

#include "base/anchor.h"
#include "sky/grid.h"
#include "sky/map.h"
#include "stage/look/sky.h"

#define WIDTH 256u
#define CLEAR 0.50   // The sky between the clouds keeps this share of its light, and they give the rest.
#define SKYLINE 0.22 // The far hills have this share of the horizon's luminance.
#define SOFTNESS 0.9 // A cloud fades over this share of its radius.
#define BILLOW 0.15  // Its outline wanders by this share of its radius.
#define REACH (1 + SOFTNESS / 2 + BILLOW)

// Angles are in degrees, and luminances are shares of white. The framing camera stands at an azimuth of
// 150, so the banks to its left and right show on a model's sides, and those opposite on its top.
static const struct bank {
    double azimuth, elevation, half_width, half_height, luminance;
} banks[] = {
    {215, 19, 48, 9, 1.9},
    {70, 24, 30, 12, 1.4},
    {335, 24, 40, 7, 1.0},
    {135, 10, 40, 3.5, 1.0},
};

static double smooth_step(double x) {
    x = fmin(fmax(x, 0), 1);
    return x * x * (3 - 2 * x);
}

// A few waves make an outline uneven. It is from -1 to 1, and comes round to itself.
static double billow(double azimuth, double elevation) {
    return 0.5 * sin(11 * azimuth + 2 * sin(9 * elevation)) * sin(13 * elevation + 1) +
           0.3 * sin(23 * azimuth + 31 * elevation) + 0.2 * sin(37 * azimuth - 43 * elevation);
}

// Returns the height of the hills, in degrees.
static double skyline_at(double azimuth) {
    return 3.6 + 1.5 * sin(3 * azimuth + 1) + 0.9 * sin(7 * azimuth) + 0.5 * sin(17 * azimuth + 2);
}

// Returns what the gradient is multiplied by, where it has the luminance `plain`.
static dvec3 pattern_at(double azimuth, double elevation, dvec3 plain) {
    dvec3 pattern = {CLEAR, CLEAR, CLEAR};
    for (const struct bank *b = banks; b < banks + sizeof banks / sizeof *banks; b++) {
        double up = (elevation - b->elevation) / b->half_height;
        double aside = fabs(up) < REACH ? remainder(azimuth - b->azimuth, 360) / b->half_width : REACH;
        if (aside * aside + up * up >= REACH * REACH)
            continue;
        double inside = 1 - hypot(aside, up) + BILLOW * billow(radians(azimuth), radians(elevation));
        double cover = smooth_step(inside / SOFTNESS + 0.5), lit = b->luminance * (0.85 + 0.2 * up);
        dvec3 cloud = {lit / plain.x, 0.98 * lit / plain.y, 0.95 * lit / plain.z};
        pattern = dvec3_add(dvec3_scale(pattern, 1 - cover), dvec3_scale(cloud, cover));
    }
    double open = elevation > 8 ? 1 : smooth_step((elevation - skyline_at(radians(azimuth))) / 1.5 + 0.5);
    return dvec3_add(dvec3_scale(pattern, open), dvec3_scale((dvec3){1, 1, 1}, SKYLINE * (1 - open)));
}

static bool paint_row(const sky_source *source, void **cursor, uint32_t row, float *colors, failure *why) {
    (void)cursor, (void)why;
    double angle = polar_angle_of(row, source->height), elevation = 90 - angle / radians(1);
    dvec3 plain = sky_luminance_toward(source->data, direction_at(angle, 0));
    for (uint32_t x = 0; x < WIDTH; x++)
        ((vec3 *)colors)[x] =
            elevation < 0 ? (vec3){1, 1, 1}
                          : vec3_rounded(pattern_at(azimuth_of(x, WIDTH) / radians(1), elevation, plain));
    return true;
}

sky_map *clouds_create(failure *why) {
    // A glow from below adds nothing.
    scene_sky gradient = sky_by_day(1, (dvec3){0, -1, 0});
    return sky_map_create_pattern(&(sky_source){WIDTH, WIDTH / 2, &gradient, .read_row = paint_row}, 1, why);
}
