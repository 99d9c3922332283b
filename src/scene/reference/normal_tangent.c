// The same bumps as geometry, in the far row, and as a normal map, in the near one. Both must be lit from the
// same side however the tile is turned or mirrored, and only the far row casts shadows.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#define GRID 97 // vertices along a side

// Four bumps, one of them taller, so that a tile shows which way it lies.
static double bump_height(double u, double v) {
    double distance = hypot(paint_fraction(2 * u) - 0.5, paint_fraction(2 * v) - 0.5);
    return (u < 0.5 && v < 0.5 ? 0.13 : 0.08) * paint_ramp(0.36, 0, distance);
}

static const paint_relief bumps = {bump_height};

static void add_real_bumps(shape_builder *b) {
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++) {
            double u = column / (GRID - 1.0);
            double v = row / (GRID - 1.0);
            dvec3 n = dvec3_sub(paint_normals(u, v, &bumps), paint_grey(0.5));
            shape_add_vertex(b, (shape_vertex){.position = {u - 0.5, bump_height(u, v), v - 0.5},
                                               .normal = {n.x, n.z, -n.y}});
        }
    shape_add_grid(b, 0, GRID, GRID);
}

bool reference_build_normal_tangent(scene *s, const reference_options *options, failure *why) {
    (void)options;
    kit k = kit_begin(s);
    const dvec3 clay = {0.7, 0.42, 0.26};
    uint32_t image = kit_normal_map(&k, &bumps);
    uint32_t plain = kit_material(&k, clay, 0.45);
    uint32_t mapped = kit_material(&k, clay, 0.45);
    kit_last_material(&k)->textures[SCENE_SLOT_NORMAL].image = image;

    // As it is, turned by a quarter, mirrored in the mesh (tangents with w = -1), and mirrored by its node.
    const affine mirror = {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const affine in_mesh[] = {affine_identity(), shape_placed((dvec3){0, 0, 0}, PI / 2, 1), mirror,
                              affine_identity()};
    for (int i = 0; i < 4; i++) {
        affine place = i == 3 ? mirror : affine_identity();
        place.m[0][3] = 1.1 * (i - 1.5);
        place.m[1][3] = 0.01;
        place.m[2][3] = -0.55;
        k.shape.mesh_from_shape = in_mesh[i];
        add_real_bumps(&k.shape);
        kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), plain, place);

        place.m[2][3] = 0.55;
        k.shape.mesh_from_shape = in_mesh[i];
        shape_plane(&k.shape, 0.5, 0.5);
        kit_place(&k, kit_mesh(&k, SHAPE_NORMALS | SHAPE_UVS | SHAPE_TANGENTS), mapped, place);
    }
    kit_ground(&k, 60, paint_grey(0.3));
    kit_sun(&k, (dvec3){0.85, -0.28, 0.45}, paint_grey(1), 130000);
    kit_daylight(&k, 14.2);
    kit_swinging_camera(&k, (kit_swing){.eye = {0, 3.7, 1.8},
                                        .target = {0, 0, 0.05},
                                        .fov_degrees = 38,
                                        .reach_degrees = 25,
                                        .duration = 12});
    return kit_finish(&k, why);
}
