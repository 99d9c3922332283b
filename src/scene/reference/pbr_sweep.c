// Spheres whose roughness grows to the right and whose metalness grows to the front.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#define COLUMNS 9
#define ROWS 5

bool reference_build_pbr_sweep(scene *s, const reference_options *options, failure *why) {
    (void)options;
    kit k = kit_begin(s);
    shape_sphere(&k.shape, 0.5, 48, 24);
    uint32_t sphere = kit_mesh(&k, SHAPE_NORMALS);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            uint32_t material = kit_material(&k, (dvec3){0.9, 0.5, 0.2}, column / (COLUMNS - 1.0));
            kit_last_material(&k)->metallic = (float)row / (ROWS - 1);
            kit_place(&k, sphere, material,
                      shape_at(1.25 * (column - (COLUMNS - 1) / 2.0), 0.5, 1.3 * (row - (ROWS - 1) / 2.0)));
        }
    kit_ground(&k, 60, paint_grey(0.45));
    // Low and from the front, so that each row shadows the next.
    kit_sun(&k, (dvec3){0.25, -0.36, -0.9}, paint_grey(1), 100000);
    kit_daylight(&k, 14.0);
    kit_swinging_camera(&k, (kit_swing){.eye = {0, 9, 9.5},
                                        .target = {0, 0, 0.2},
                                        .fov_degrees = 35,
                                        .reach_degrees = 40,
                                        .duration = 12});
    return kit_finish(&k, why);
}
