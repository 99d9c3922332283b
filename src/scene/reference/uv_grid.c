// A numbered grid that reads upright on a box, a sphere and a cylinder, and under each wrap mode.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#define CELLS 4

// Whether (x, y), in dots from its top left, is in a digit of 3 x 5 dots. Each octal digit is a row.
static bool in_digit(uint32_t digit, double x, double y) {
    static const uint16_t dots[] = {075557, 026227, 071747, 071717, 055711,
                                    074717, 074757, 071111, 075757, 075717};
    return x >= 0 && x < 3 && y >= 0 && y < 5 && dots[digit] >> (14 - 3 * (int)y - (int)x) & 1;
}

// Red grows with u and green with v. The cells count from 01 at the top left.
static dvec3 paint_grid(double u, double v, const void *context) {
    (void)context;
    uint32_t column = (uint32_t)(u * CELLS);
    uint32_t row = (uint32_t)(v * CELLS);
    uint32_t number = row * CELLS + column + 1;
    double x = paint_fraction(u * CELLS) * 11;
    double y = paint_fraction(v * CELLS) * 11;
    if (in_digit(number / 10, x - 2, y - 3) || in_digit(number % 10, x - 6, y - 3))
        return paint_grey(0.06);
    return (dvec3){0.35 + 0.2 * column, 0.35 + 0.2 * row, (column + row) % 2 ? 0.9 : 0.55};
}

// Three upright sheets with UVs from -0.5 to 1.5: repeated, clamped and mirrored.
static void add_wrap_sheets(kit *k, uint32_t image) {
    k->shape.mesh_from_shape =
        affine_from_columns((dvec3){1, 0, 0}, (dvec3){0, 0, 1}, (dvec3){0, -1, 0}, (dvec3){0, 2.3, -1.5});
    shape_plane(&k->shape, 1.1, 1.1);
    uint32_t sheet = kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS);
    static const scene_wrap wraps[] = {SCENE_WRAP_REPEAT, SCENE_WRAP_CLAMP, SCENE_WRAP_MIRROR};
    for (int i = 0; i < 3; i++) {
        uint32_t material = kit_material(k, paint_grey(1), 0.8);
        kit_last_material(k)->textures[SCENE_SLOT_BASE_COLOR] =
            (scene_texture){.image = image,
                            .wrap_u = wraps[i],
                            .wrap_v = wraps[i],
                            .uv_transform = {{2, 0, -0.5f}, {0, 2, -0.5f}}};
        kit_place(k, sheet, material, shape_at(2.5 * (i - 1), 0, 0));
    }
}

bool reference_build_uv_grid(scene *s, const reference_options *options, failure *why) {
    (void)options;
    kit k = kit_begin(s);
    uint32_t image = kit_image(&k, 512, 512, paint_grid, NULL);
    uint32_t grid = kit_textured(&k, image, 0.7);
    const unsigned attributes = SHAPE_NORMALS | SHAPE_UVS;

    shape_box(&k.shape, (dvec3){-0.55, 0, -0.55}, (dvec3){0.55, 1.1, 0.55});
    kit_place(&k, kit_mesh(&k, attributes), grid, shape_placed((dvec3){-2.2, 0, 0.6}, -0.2, 1));
    shape_sphere(&k.shape, 0.62, 48, 24);
    kit_place(&k, kit_mesh(&k, attributes), grid, shape_at(0, 0.62, 0.6));
    shape_tube(&k.shape, (shape_knot[]){{{0, 1.1, 0}, 0.45}, {{0, 0, 0}, 0.45}}, 2, 48);
    kit_place(&k, kit_mesh(&k, attributes), grid, shape_at(2.2, 0, 0.6));
    add_wrap_sheets(&k, image);

    kit_ground(&k, 60, paint_grey(0.45));
    kit_sun(&k, (dvec3){0.45, -0.6, -0.65}, paint_grey(1), 100000);
    kit_daylight(&k, 14.2);
    kit_swinging_camera(&k, (kit_swing){.eye = {0, 2.6, 6.2},
                                        .target = {0, 1.4, 0},
                                        .fov_degrees = 40,
                                        .reach_degrees = 35,
                                        .duration = 12});
    return kit_finish(&k, why);
}
