#include "scene/reference/town/figures.h"

#include "scene/reference/town/model.h"

void town_add_figure(shape_builder *b, uint32_t design) {
    static const uint32_t coats[FIGURE_DESIGNS] = {0xb83430, 0x34507c, 0xd8a038, 0x3c6858,
                                                   0xc8b8a0, 0x70405c, 0x505860, 0x3c88a0};
    static const uint32_t skins[] = {0xe0ac88, 0xa8704c, 0xc89068};
    model_color(b, coats[design]);
    affine outer = model_enter(b, affine_from_trs(xyz(0, 0, 0), (dquat){0, 0, 0, 1}, xyz(1, 1, 0.72)));
    double hem = design % 2 ? 0.76 : 0.56;
    LATHE(b, xyz(0, 0, 0), 12, {0, 1.52}, {0.13, 1.48}, {0.21, 1.38}, {0.18, 1.08}, {0.4 - 0.24 * hem, hem},
          {0, hem});
    b->mesh_from_shape = outer;
    for (int side = -1; side <= 1; side += 2)
        TUBE(b, 6, {{0.19 * side, 1.42, 0}, 0.06}, {{0.27 * side, 1.13, -0.03}, 0.055},
             {{0.23 * side, 0.9, 0.08}, 0.045});
    model_color(b, skins[design % COUNT_OF(skins)]);
    model_ball(b, xyz(0, 1.63, 0.01), xyz(0.095, 0.12, 0.105), 10);
    model_color(b, design % 3 ? TIMBER : IRON);
    if (design % 2)
        LATHE(b, xyz(0, 1.69, 0), 12, {0, 0.13}, {0.095, 0.12}, {0.11, 0.02}, {0.19, 0}, {0, 0});
    else
        model_ball(b, xyz(0, 1.65, -0.03), xyz(0.11, 0.125, 0.11), 10);
}

void town_add_leg(shape_builder *b) {
    model_color(b, 0x30323c);
    TUBE(b, 8, {{0, 0, 0}, 0.085}, {{0, -0.42, 0.02}, 0.065}, {{0, -0.8, 0}, 0.048});
    model_ball(b, xyz(0, 0.045 - HIP_HEIGHT, 0.05), xyz(0.055, 0.05, 0.13), 6);
}

void town_add_bicycle(shape_builder *b) {
    model_color(b, IRON);
    for (int side = -1; side <= 1; side += 2) {
        shape_knot rim[15];
        for (int i = 0; i < 15; i++)
            rim[i] =
                (shape_knot){{0.55 * side + 0.33 * cos(i * PI / 7), 0.35 + 0.33 * sin(i * PI / 7), 0}, 0.024};
        shape_tube(b, rim, COUNT_OF(rim), 4);
    }
    model_rod(b, xyz(0.36, 1.02, -0.26), xyz(0.36, 1.02, 0.26), 0.018, 4);
    model_slab(b, -0.26, 0.24, 0.92, 0.97, -0.06, 0.06);
    model_color(b, 0x2c8c94);
    static const dvec3 joints[] = {{0.55, 0.35, 0},  {0.36, 1.02, 0},  {0.41, 0.84, 0}, {-0.08, 0.32, 0},
                                   {-0.55, 0.35, 0}, {-0.23, 0.84, 0}, {0.41, 0.85, 0}};
    for (uint32_t i = 1; i < COUNT_OF(joints); i++)
        model_rod(b, joints[i - 1], joints[i], 0.022, 4);
    model_rod(b, joints[3], xyz(-0.25, 0.93, 0), 0.022, 4);
}
