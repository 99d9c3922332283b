// Green sheets just in front of larger red ones, at four distances. Red may show only as a border.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#define GAP 1e-4 // of the distance

static uint32_t make_sheet(kit *k, double border, double z) {
    double half = 0.1 + border;
    double bottom = 0.03 - border;
    double top = 0.3 + border;
    shape_polygon(&k->shape,
                  (dvec3[]){{-half, bottom, z}, {half, bottom, z}, {half, top, z}, {-half, top, z}}, 4);
    return kit_mesh(k, SHAPE_NORMALS);
}

bool reference_build_far_coplanar(scene *s, const reference_options *options, failure *why) {
    (void)options;
    kit k = kit_begin(s);
    uint32_t sheets[] = {make_sheet(&k, 0, GAP), 0};
    sheets[1] = make_sheet(&k, 0.02, 0);
    uint32_t materials[] = {kit_material(&k, (dvec3){0.08, 0.5, 0.15}, 0.8), 0};
    materials[1] = kit_material(&k, (dvec3){0.7, 0.05, 0.04}, 0.8);
    for (int i = 0; i < 4; i++) {
        double distance = 20 * pow(10, i);
        dvec3 foot = {(i - 1.5) * 0.3 * distance, 0, -distance};
        uint32_t node = kit_node(&k, SCENE_NONE, shape_placed(foot, i % 2 ? -0.5 : 0.5, distance));
        // The order alternates, so that no rule for ties gets all four right.
        for (int sheet = i; sheet < i + 2; sheet++)
            kit_instance(&k, sheets[sheet % 2], materials[sheet % 2], node);
    }
    kit_ground(&k, 40000, paint_grey(0.4));
    kit_sun(&k, (dvec3){0.3, -0.6, -0.75}, paint_grey(1), 100000);
    kit_daylight(&k, 14.2);
    kit_swinging_camera(&k, (kit_swing){.eye = {0, 1.7, 0},
                                        .target = {0, 3.5, -20},
                                        .fov_degrees = 45,
                                        .reach_degrees = 5,
                                        .duration = 12});
    return kit_finish(&k, why);
}
