// A chequered floor to the horizon. It must fade to an even grey, with no moire, and stay unshadowed by
// itself under a lamp that grazes it.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#define FLOOR_HALF 2000

static dvec3 paint_chequer(double u, double v, const void *context) {
    (void)context;
    bool line = paint_fraction(8 * u + 0.03) < 0.06 || paint_fraction(8 * v + 0.03) < 0.06;
    return paint_grey(line ? 0.55 : (u < 0.5) == (v < 0.5) ? 0.92 : 0.25);
}

bool reference_build_minification(scene *s, const reference_options *options, failure *why) {
    (void)options;
    kit k = kit_begin(s);
    uint32_t chequer = kit_textured(&k, kit_image(&k, 256, 256, paint_chequer, NULL), 0.8);
    scene_texture *texture = &kit_last_material(&k)->textures[SCENE_SLOT_BASE_COLOR];
    texture->uv_transform[0][0] = texture->uv_transform[1][1] = FLOOR_HALF;
    shape_plane(&k.shape, FLOOR_HALF, FLOOR_HALF);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS | SHAPE_UVS), chequer, affine_identity());

    shape_cylinder(&k.shape, 0.12, 1.2, 24);
    uint32_t post = kit_mesh(&k, SHAPE_NORMALS);
    uint32_t red = kit_material(&k, (dvec3){0.6, 0.1, 0.06}, 0.5);
    for (int i = 0; i < 12; i++)
        kit_place(&k, post, red, shape_at(-2.5, 0, -2.0 - 2.5 * i));

    kit_lamp_at(&k, (dvec3){-9, 0.8, -7}, (dvec3){1, 0.8, 0.55}, 90000000, INFINITY);
    kit_daylight(&k, 14.6);
    kit_swinging_camera(&k, (kit_swing){.eye = {0, 1.7, 4},
                                        .target = {0, 0, -6},
                                        .fov_degrees = 45,
                                        .reach_degrees = 10,
                                        .duration = 12});
    return kit_finish(&k, why);
}
