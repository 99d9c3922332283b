// A mosaic in which every tile has an image and a material of its own.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#define COLUMNS 125
#define ROWS 80
#define TILE 0.1

static double wave_at(uint32_t column, uint32_t row) {
    return hypot(column - 0.35 * COLUMNS, row - 0.55 * ROWS);
}

// The bits of the tile's number, four by four within a border, so that no two images are the same. The hue
// follows its place, so that a tile with another's image stands out.
static dvec3 paint_tile(double u, double v, const void *context) {
    uint32_t tile = *(const uint32_t *)context;
    dvec3 hue = paint_hue(wave_at(tile % COLUMNS, tile / COLUMNS) / 90);
    if (fmax(fabs(u - 0.5), fabs(v - 0.5)) > 0.375)
        return hue;
    uint32_t bit = (uint32_t)((v - 0.125) / 0.1875) * 4 + (uint32_t)((u - 0.125) / 0.1875);
    // An odd multiplier scatters the bits and still gives each tile a pattern of its own.
    return (tile * 40503) >> bit & 1 ? paint_mix(hue, paint_grey(1), 0.6) : dvec3_scale(hue, 0.6);
}

bool reference_build_texture_wall(scene *s, const reference_options *options, failure *why) {
    (void)options;
    kit k = kit_begin(s);
    shape_box(&k.shape, (dvec3){0, 0, -0.8}, (dvec3){TILE, TILE, 0});
    uint32_t mesh = kit_mesh(&k, SHAPE_NORMALS | SHAPE_UVS);
    for (uint32_t tile = 0; tile < COLUMNS * ROWS; tile++) {
        uint32_t column = tile % COLUMNS;
        uint32_t row = tile / COLUMNS;
        uint32_t material = kit_textured(&k, kit_image(&k, 16, 16, paint_tile, &tile), 0.7);
        kit_place(&k, mesh, material,
                  shape_at((column - COLUMNS / 2.0) * TILE, row * TILE, 0.2 * cos(wave_at(column, row) / 3)));
    }
    kit_ground(&k, 60, paint_grey(0.45));
    kit_sun(&k, (dvec3){0.6, -0.5, -0.6}, paint_grey(1), 100000);
    kit_daylight(&k, 14.2);
    kit_swinging_camera(&k, (kit_swing){.eye = {1.5, 3.6, 12},
                                        .target = {0, 3.8, 0},
                                        .fov_degrees = 45,
                                        .reach_degrees = 35,
                                        .duration = 12});
    return kit_finish(&k, why);
}
