#include "sky/studio.h"

#include "base/anchor.h"
#include "sky/grid.h"
#include "sky/map.h"
#include "sky/reduce.h"

#define WIDTH 512u

_Static_assert(WIDTH <= WIDEST_SKY_LEVEL, "the studio has one picture");

// Luminances are shares of white. Angles are in degrees, with `side` clockwise from the camera, and sizes are
// half the angles that a panel takes up. A panel hides what lies behind it.
static const struct panel {
    double side, elevation, half_width, half_height;
    double edge; // It fades over this distance in its own plane, which is 1 from the middle.
    dvec3 luminance;
} panels[] = {
    // Black flags on both sides of the backdrop draw the outlines of glass, metal and white things.
    {122, 0, 19, 50, 0.15, {0.02, 0.02, 0.02}},
    {-122, 0, 19, 50, 0.15, {0.02, 0.02, 0.02}},
    // Glass reflects most at a glancing angle, and so from behind. This flag is too low to show in a table
    // top.
    {180, -24, 52, 32, 0.15, {0.12, 0.12, 0.12}},
    {42, 36, 19, 17, 0.04, {5.0, 4.95, 4.85}}, // The key light is over the camera's left shoulder.
    {-52, 16, 14, 22, 0.04, {1.9, 1.95, 2.0}}, // The fill is on its right.
    {180, 66, 34, 18, 0.08, {2.9, 2.9, 2.9}}, // A box overhead lights the tops, and gives the contact shadow.
    {98, 18, 4, 26, 0.03, {5.0, 5.0, 5.1}},   // Two strips draw the outlines of black things.
    {-100, 18, 4, 26, 0.03, {4.0, 4.0, 4.1}},
};

#define PANEL_COUNT (sizeof panels / sizeof *panels)

static double smooth_step(double from, double to, double x) {
    double share = fmin(fmax((x - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

static dvec3 direction_from_camera(double side, double elevation) {
    return direction_at(radians(90 - elevation), radians(STUDIO_CAMERA_AZIMUTH + side));
}

// The floor is lighter than the room, and lightest behind the model, where it curves up into the backdrop.
static double room_luminance(dvec3 direction, dvec3 backdrop) {
    return 0.32 + 0.12 * smooth_step(0.3, -0.2, direction.y) +
           0.36 * smooth_step(0.1, 1, dvec3_dot(direction, backdrop));
}

// `local` is along the panel's width, its height and its axis. It is brightest in its middle, where its lamp
// is.
static vec3 behind_panel(vec3 behind, const struct panel *p, dvec3 local, double half_width,
                         double half_height) {
    double x = fabs(local.x), y = fabs(local.y), w = half_width * local.z, h = half_height * local.z;
    if (x >= w || y >= h)
        return behind;
    double cover = smooth_step(0, p->edge * local.z, w - x) * smooth_step(0, p->edge * local.z, h - y);
    double glow = 1 - 0.2 * (x * x / (w * w) + y * y / (h * h));
    return vec3_rounded(
        dvec3_add(dvec3_scale(dvec3_from_vec3(behind), 1 - cover), dvec3_scale(p->luminance, cover * glow)));
}

static bool paint_row(const sky_source *source, void **cursor, uint32_t row, float *colors, failure *why) {
    (void)cursor, (void)why;
    double angle = polar_angle_of(row, source->height);
    vec3 *texels = (vec3 *)colors;
    dvec3 directions[WIDTH], backdrop = direction_from_camera(180, -15);
    for (uint32_t x = 0; x < WIDTH; x++) {
        directions[x] = direction_at(angle, azimuth_of(x, WIDTH));
        float room = (float)room_luminance(directions[x], backdrop);
        texels[x] = (vec3){room, room, room};
    }
    for (const struct panel *p = panels; p < panels + PANEL_COUNT; p++) {
        affine world_from_panel =
            affine_look_at(direction_from_camera(p->side, p->elevation), (dvec3){0, 0, 0});
        affine panel_from_world = affine_inverse(&world_from_panel);
        double half_width = tan(radians(p->half_width)), half_height = tan(radians(p->half_height));
        for (uint32_t x = 0; x < WIDTH; x++)
            texels[x] = behind_panel(texels[x], p, affine_direction(&panel_from_world, directions[x]),
                                     half_width, half_height);
    }
    return true;
}

// The camera sees only a bare sweep, which is the same all around, so that no view has a panel behind the
// model.
static bool paint_sweep_row(const sky_source *source, void **cursor, uint32_t row, float *colors,
                            failure *why) {
    (void)cursor, (void)why;
    double height = cos(polar_angle_of(row, source->height));
    for (uint32_t i = 0; i < 3 * source->width; i++)
        colors[i] = (float)(0.6 + 0.2 * smooth_step(0.6, -0.4, height));
    return true;
}

// The studio is painted in shares of white, so its key is not metered. A white model must stay darker than a
// white page.
sky_map *sky_map_create_studio(uint32_t threads, failure *why) {
    sky_map *map = sky_map_create(&(sky_source){.width = WIDTH, .height = WIDTH / 2, .read_row = paint_row},
                                  threads, why);
    sky_source sweep = {.width = WIDTH, .height = WIDTH / 2, .read_row = paint_sweep_row};
    if (!map || !reduce_to_picture(&sweep, map->pictures[0], threads, why)) {
        sky_map_release(map);
        return NULL;
    }
    map->key = map->sunless_key = PI * map->picture_scale;
    return map;
}
