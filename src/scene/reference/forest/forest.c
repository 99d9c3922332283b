// A forest at sunset, with a lamp-lit track: the benchmark of alpha-tested and alpha-blended foliage.
#include "scene/reference/builders.h"
#include "scene/reference/forest/foliage.h"

#define TREES_ACROSS 50
#define TREE_SPACING 6.0
#define TREE_SHAPES 5
#define TRACK_HALF_WIDTH 2.0
#define LAMP_ROWS 20
#define LAMP_COLUMNS 5
#define LAMP_RANGE 27.0
#define DURATION 24.0

// The track runs along Z, and winds in X.
static double track_x(double z) {
    return 5 * sin(z / 22);
}

// The camera goes down the track at eye level, and comes back among the crowns.
static void drive(scene *s, double time) {
    double phase = 2 * PI * time / DURATION, z = 25 * cos(phase), y = 5 - 3.2 * sin(phase);
    s->nodes[s->cameras[0].node].parent_from_node =
        affine_look_at((dvec3){track_x(z), y, z}, (dvec3){track_x(z - 20) + 3, 4.5, z - 20});
}

static void plant_trees(kit *k, scene_alpha alpha) {
    static const dvec3 tints[] = {{1, 1, 1}, {0.7, 0.85, 0.8}, {1, 0.8, 0.55}};
    uint32_t atlas = foliage_atlas(k), bark = kit_material(k, paint_linear(0x6e5a46), 0.9);
    uint32_t leaves[COUNT_OF(tints)];
    for (uint32_t i = 0; i < COUNT_OF(tints); i++) {
        leaves[i] = kit_textured(k, atlas, 0.7);
        scene_material *material = kit_last_material(k);
        kit_store(material->base_color, tints[i]);
        material->alpha = alpha;
        material->double_sided = true;
    }
    foliage_tree shapes[TREE_SHAPES];
    for (uint32_t i = 0; i < TREE_SHAPES; i++)
        shapes[i] = foliage_grow_tree(k, i + 1);
    for (uint32_t i = 0; i < TREES_ACROSS * TREES_ACROSS; i++) {
        uint32_t row = i / TREES_ACROSS, column = i % TREES_ACROSS,
                 shape = (uint32_t)(TREE_SHAPES * paint_chance(i, 0));
        double x = TREE_SPACING * (column - TREES_ACROSS / 2.0 + 0.15 + 0.7 * paint_chance(i, 1));
        double z = TREE_SPACING * (row - 0.7 * TREES_ACROSS + 0.15 + 0.7 * paint_chance(i, 2));
        dvec3 foot = {x + track_x(z) + copysign(TRACK_HALF_WIDTH, x), 0, z};
        uint32_t node =
            kit_place(k, shapes[shape].wood, bark,
                      shape_placed(foot, 2 * PI * paint_chance(i, 3), 0.75 + 0.5 * paint_chance(i, 4)));
        kit_instance(k, shapes[shape].crown, leaves[shape % COUNT_OF(tints)], node);
    }
}

static dvec3 paint_litter(double u, double v, const void *context) {
    (void)context;
    dvec3 color = paint_mix(paint_stored(0x4c5a2c), paint_stored(0x74603c), paint_noise(u, v, 6));
    return dvec3_scale(color, 0.75 + 0.4 * paint_noise(u, v, 48));
}

static void lay_ground(kit *k) {
    shape_polygon(&k->shape, (dvec3[]){{-200, 0, 140}, {200, 0, 140}, {200, 0, -260}, {-200, 0, -260}}, 4);
    uint32_t litter = kit_textured(k, kit_image(k, 128, 128, paint_litter, NULL), 0.95);
    scene_texture *texture = &kit_last_material(k)->textures[SCENE_SLOT_BASE_COLOR];
    texture->uv_transform[0][0] = texture->uv_transform[1][1] = 0.125f;
    kit_place(k, kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS), litter, affine_identity());

    const uint32_t steps = 150;
    for (uint32_t step = 0; step <= steps; step++)
        for (int side = -1; side <= 1; side += 2) {
            double z = 2.0 * step - 210;
            shape_add_vertex(&k->shape, (shape_vertex){.position = {track_x(z) + side * 1.6, 0.02, z},
                                                       .normal = {0, 1, 0},
                                                       .tangent = {1, 0, 0}});
        }
    shape_add_grid(&k->shape, 0, 2, steps + 1);
    kit_place(k, kit_mesh(k, SHAPE_NORMALS), kit_material(k, paint_linear(0x9a8a70), 0.95),
              affine_identity());
}

// One column of lamps lines the track, and the others stand among the trees.
static void light_lamps(kit *k) {
    shape_cylinder(&k->shape, 0.04, 3.7, 8);
    uint32_t post = kit_mesh(k, SHAPE_NORMALS), iron = kit_material(k, paint_grey(0.04), 0.5);
    for (uint32_t i = 0; i < LAMP_ROWS * LAMP_COLUMNS; i++) {
        uint32_t row = i / LAMP_COLUMNS, column = i % LAMP_COLUMNS;
        double z = 30 - 9.0 * row + 4 * paint_chance(i, 5);
        double x = track_x(z) + 13 * (column - (LAMP_COLUMNS - 1) / 2.0) + (row % 2 ? 2 : -2);
        kit_place(k, post, iron, shape_at(x, 0, z));
        kit_lamp_at(k, (dvec3){x, 4, z}, (dvec3){1, 0.72, 0.42}, 1700, LAMP_RANGE);
    }
}

static bool build(scene *s, scene_alpha alpha, failure *why) {
    kit k = kit_begin(s);
    double azimuth = radians(-150), elevation = radians(15);
    dvec3 to_sun = {sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation)};
    kit_sun(&k, dvec3_scale(to_sun, -1), (dvec3){1, 0.68, 0.38}, 900);
    s->sky = (scene_sky){
        .zenith = {8, 16, 36}, .horizon = {38, 36, 42}, .ground = {9, 10, 6}, .glow = {120, 50, 8}};
    kit_store(s->sky.glow_direction, to_sun);
    s->exposure_ev100 = 5.75;
    s->emissive_luminance = 64;
    lay_ground(&k);
    plant_trees(&k, alpha);
    light_lamps(&k);
    kit_drive(&k, drive, 1, DURATION, 60);
    return kit_finish(&k, why);
}

bool reference_build_forest(scene *s, const reference_options *options, failure *why) {
    (void)options;
    return build(s, SCENE_ALPHA_MASK, why);
}

bool reference_build_forest_blend(scene *s, const reference_options *options, failure *why) {
    (void)options;
    return build(s, SCENE_ALPHA_BLEND, why);
}
