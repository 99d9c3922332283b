// Trees and shrubs. Those along the main street have single leaves; the rest have solid crowns.
#include "scene/reference/town/model.h"

static const uint32_t leaf_colors[TREE_DESIGNS][2] = {
    {0x5c8434, 0xa4b444}, {0xd07a24, 0xf0b83c}, {0x6a8c34, 0xd0bc44}, {0xb8482a, 0xe88c34}};

static dvec3 random_direction(uint32_t seed, uint32_t index) {
    double y = 2 * paint_chance(seed, 2 * index) - 1;
    double angle = 2 * PI * paint_chance(seed, 2 * index + 1);
    return xyz(sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle));
}

static void add_leaves(shape_builder *b, dvec3 centre, double radius, uint32_t count, double size,
                       uint32_t design, uint32_t seed) {
    dvec3 dark = paint_linear(leaf_colors[design][0]);
    dvec3 light = paint_linear(leaf_colors[design][1]);
    for (uint32_t i = 0; i < count; i++) {
        dvec3 out = random_direction(seed, 4 * i);
        double depth = 0.55 + 0.5 * paint_chance(seed, 8 * i + 6);
        dvec3 at = dvec3_add(centre, dvec3_scale(xyz(out.x, 0.75 * out.y, out.z), radius * depth));
        dvec3 normal = dvec3_add(out, dvec3_scale(random_direction(seed, 4 * i + 1), 0.8));
        dvec3 along = dvec3_normalize(dvec3_cross(normal, random_direction(seed, 4 * i + 2)));
        dvec3 across = dvec3_scale(dvec3_normalize(dvec3_cross(normal, along)), 0.62 * size);
        along = dvec3_scale(along, size);
        b->color = paint_mix(dark, light, 0.25 + 0.25 * out.y + 0.5 * paint_chance(seed, 8 * i + 7));
        dvec3 corners[] = {dvec3_add(at, along), dvec3_add(at, across), dvec3_sub(at, along),
                           dvec3_sub(at, across)};
        shape_polygon(b, corners, 4);
    }
}

// The boughs spiral up the crown by the golden angle.
static dvec3 bough_end(uint32_t bough, uint32_t count, uint32_t seed) {
    double share = (bough + 0.5) / count;
    double reach = 1.9 * sqrt(1 - share * share) * (0.7 + 0.4 * paint_chance(seed, bough));
    return xyz(reach * cos(2.4 * bough), 4.3 + 3.2 * share, reach * sin(2.4 * bough));
}

static void add_trunk(shape_builder *b, uint32_t sides) {
    model_color(b, 0x5c4636);
    TUBE(b, sides, {{0, 0, 0}, 0.27}, {{0, 0.35, 0}, 0.18}, {{0.06, 2.2, 0.03}, 0.15},
         {{-0.04, 4.2, 0}, 0.11}, {{0, 6.6, 0}, 0.04});
}

static uint32_t make_leafy_tree(town *t, uint32_t design) {
    shape_builder *b = &t->kit.shape;
    const uint32_t boughs = 15;
    add_trunk(b, 12);
    for (uint32_t i = 0; i < boughs; i++) {
        dvec3 end = bough_end(i, boughs, 20 + design);
        model_color(b, 0x5c4636);
        TUBE(b, 6, {{0, end.y - 1.9, 0}, 0.07}, {{0.6 * end.x, end.y - 0.9, 0.6 * end.z}, 0.05},
             {end, 0.025});
        b->color = dvec3_scale(paint_linear(leaf_colors[design][0]), 0.6);
        model_ball(b, end, xyz(0.5, 0.38, 0.5), 6);
        add_leaves(b, end, 0.95, 130, 0.17, design, 100 * design + i);
    }
    return kit_mesh(&t->kit, SHAPE_NORMALS | SHAPE_COLORS);
}

static uint32_t make_plain_tree(town *t, uint32_t design) {
    shape_builder *b = &t->kit.shape;
    const uint32_t boughs = 7;
    add_trunk(b, 6 + 2 * design);
    uint32_t crown = b->vertex_count;
    for (uint32_t i = 0; i < boughs; i++) {
        b->color = paint_mix(paint_linear(leaf_colors[design][0]), paint_linear(leaf_colors[design][1]),
                             0.6 * paint_chance(design, i));
        model_ball(b, bough_end(i, boughs, 30 + design), xyz(1.25, 1.05, 1.25), 7);
    }
    model_shade(b, crown, 3, 7, 0.45);
    return kit_mesh(&t->kit, SHAPE_NORMALS | SHAPE_COLORS);
}

static void add_bush(shape_builder *b, dvec3 centre, double radius, uint32_t leaves) {
    model_color(b, 0x3e5c2a);
    model_ball(b, centre, xyz(0.8 * radius, 0.62 * radius, 0.8 * radius), 7);
    add_leaves(b, centre, 1.05 * radius, leaves, 0.2 * radius, 0, 40);
}

void town_make_plants(town *t) {
    shape_builder *b = &t->kit.shape;
    for (uint32_t i = 0; i < TREE_DESIGNS; i++) {
        t->leafy_trees[i] = make_leafy_tree(t, i);
        t->plain_trees[i] = make_plain_tree(t, i);
    }
    add_bush(b, xyz(0, 0.4, 0), 0.8, 120);
    t->shrub = kit_mesh(&t->kit, SHAPE_NORMALS | SHAPE_COLORS);

    model_color(b, 0xb4643c);
    LATHE(b, xyz(0, 0, 0), 8, {0, 0.5}, {0.3, 0.5}, {0.2, 0}, {0, 0});
    add_bush(b, xyz(0, 0.78, 0), 0.45, 24);
    t->planter = kit_mesh(&t->kit, SHAPE_NORMALS | SHAPE_COLORS);
}
