// The analytic oracle depends on every figure here but the look.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

bool reference_build_shadows(scene *s, const reference_options *options, failure *why) {
    (void)options;
    kit k = kit_begin(s);
    uint32_t node = kit_node(&k, SCENE_NONE, affine_identity());

    shape_plane(&k.shape, 8, 8);
    kit_instance(&k, kit_mesh(&k, SHAPE_NORMALS), kit_material(&k, paint_grey(0.8), 0.6), node);

    k.shape.mesh_from_shape = shape_at(0, 1, 0);
    shape_sphere(&k.shape, 0.5, 48, 24);
    kit_instance(&k, kit_mesh(&k, SHAPE_NORMALS), kit_material(&k, (dvec3){0.8, 0.25, 0.1}, 0.6), node);

    kit_sun(&k, (dvec3){0.5, -1, -0.3}, paint_grey(1), 100000);
    kit_lamp_at(&k, (dvec3){1.5, 2.5, 1.0}, paint_grey(1), 900000, 20);
    kit_daylight(&k, 15.5);
    kit_swinging_camera(&k, (kit_swing){.eye = {0, 2.4, 3.0},
                                        .target = {0, 0.45, -0.4},
                                        .fov_degrees = 45,
                                        .reach_degrees = 60,
                                        .duration = 12});
    return kit_finish(&k, why);
}
