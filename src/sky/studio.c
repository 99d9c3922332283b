#include "sky/studio.h"

#include "base/anchor.h"
#include "sky/grid.h"

#define WIDTH 512u
#define EDGE 0.03 // A soft box fades over this distance in its own plane, which is 1 from the middle.

// Angles are in degrees, and sizes are half the angles that a box takes up. The stage's camera stands at an
// azimuth of 150.
static const struct soft_box {
    double azimuth, elevation, half_width, half_height;
    dvec3 luminance;
} boxes[] = {
    {215, 42, 19, 15, {9.5, 9.3, 9.0}},  // The key light is over the camera's left shoulder.
    {85, 18, 15, 22, {1.5, 1.55, 1.65}}, // The fill is on its right.
    {345, 66, 30, 9, {5.0, 5.0, 5.0}},   // A strip above and behind outlines the tops.
    {275, 24, 4, 24, {6.0, 6.1, 6.3}},   // Two more outline the sides.
    {25, 24, 4, 24, {4.0, 4.1, 4.3}},
};

#define BOX_COUNT (sizeof boxes / sizeof *boxes)

static double smooth_step(double from, double to, double x) {
    double share = fmin(fmax((x - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

// The floor is lit, and the sweep that rises from it fades into a dark room.
static double room_luminance(double height) {
    return 0.04 + 0.22 * smooth_step(0.35, -0.15, height) + 0.10 * smooth_step(0.05, -0.5, height);
}

// A box is brightest in its middle, where its lamp is. `local` is along its width, its height and its axis.
static double box_share(dvec3 local, double half_width, double half_height) {
    double x = fabs(local.x), y = fabs(local.y), w = half_width * local.z, h = half_height * local.z;
    if (x >= w || y >= h)
        return 0;
    return smooth_step(0, EDGE * local.z, w - x) * smooth_step(0, EDGE * local.z, h - y) *
           (1 - 0.2 * (x * x / (w * w) + y * y / (h * h)));
}

static bool paint_row(const sky_source *source, void **cursor, uint32_t row, float *colors, failure *why) {
    (void)cursor, (void)why;
    double angle = polar_angle_of(row, source->height);
    float room = (float)room_luminance(cos(angle));
    vec3 *texels = (vec3 *)colors;
    dvec3 directions[WIDTH];
    for (uint32_t x = 0; x < WIDTH; x++) {
        texels[x] = (vec3){room, room, room};
        directions[x] = direction_at(angle, azimuth_of(x, WIDTH));
    }
    for (const struct soft_box *box = boxes; box < boxes + BOX_COUNT; box++) {
        dvec3 axis = direction_at(radians(90 - box->elevation), radians(box->azimuth));
        affine world_from_box = affine_look_at(axis, (dvec3){0, 0, 0});
        affine box_from_world = affine_inverse(&world_from_box);
        double half_width = tan(radians(box->half_width)), half_height = tan(radians(box->half_height));
        for (uint32_t x = 0; x < WIDTH; x++)
            add_weighted(
                &texels[x], vec3_rounded(box->luminance),
                (float)box_share(affine_direction(&box_from_world, directions[x]), half_width, half_height));
    }
    return true;
}

sky_source sky_source_of_studio(void) {
    return (sky_source){.width = WIDTH, .height = WIDTH / 2, .read_row = paint_row};
}
