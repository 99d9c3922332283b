// Where everything stands. A block depends only on its place, so a larger town has the smaller one at its
// heart.
#include "scene/reference/town/model.h"

#include <stdlib.h>

#define BUILDING_LINE (ROAD_HALF_WIDTH + PAVEMENT_WIDTH)
#define TOWER_ROW 2
#define TOWN_RINGS 3 // only a larger town has blocks farther out
#define PAVING_REPEAT 4.0

typedef struct ground_meshes {
    uint32_t road, pavement, lawn;
} ground_meshes;

// One side of a block. In its frame X runs along the building line, and the street lies toward +Z.
typedef struct frontage {
    town *town;
    affine world_from_frontage;
    double half_length;
    uint32_t seed;
    bool is_long, detailed;
    const uint32_t *designs; // of its houses, or null for a random choice
} frontage;

// The houses that face the park, and fill the first picture, from the far end.
static const uint32_t sunlit_terrace[] = {2, 27, 13, 28, 11, 12, 15, 6};

// From the tower's row on, blocks are shifted by half, so that the main street ends at the tower.
dvec3 town_block_centre(int column, int row) {
    return xyz((2 * column + (row < TOWER_ROW)) * BLOCK_HALF_X, 0, -2 * row * BLOCK_HALF_Z);
}

static uint32_t put(const frontage *f, uint32_t mesh, uint32_t material, affine frontage_from_mesh) {
    return kit_place(&f->town->kit, mesh, material,
                     affine_multiply(&f->world_from_frontage, &frontage_from_mesh));
}

static uint32_t put_prop(const frontage *f, town_prop prop, double x, double z, double yaw) {
    bool glows = prop == PROP_STREET_LAMP || prop == PROP_WALL_LAMP || prop == PROP_FESTOON;
    return put(f, f->town->props[prop], glows ? f->town->glowing : f->town->painted,
               shape_placed(xyz(x, 0, z), yaw, 1));
}

static void put_lamp(const frontage *f, town_prop prop, double x, double z) {
    town *t = f->town;
    if (!t->lamps_left)
        return;
    t->lamps_left--;
    bool tall = prop == PROP_STREET_LAMP;
    uint32_t node = kit_node(&t->kit, put_prop(f, prop, x, z, 0),
                             shape_placed(tall ? STREET_LAMP_LIGHT : WALL_LAMP_LIGHT, 0, 1));
    // Facing sides of a street differ in colour, which tells their overlapping shadows apart.
    bool amber = !tall || f->seed % 4 >= 2;
    kit_lamp(&t->kit, node, amber ? xyz(1, 0.56, 0.22) : xyz(0.85, 0.8, 0.66), tall ? 1200 : 120,
             TOWN_LAMP_RANGE);
}

static void put_plant(const frontage *f, uint32_t mesh, double x, double z, double size) {
    uint32_t index = f->town->kit.scene->instance_count;
    double scale = size * (0.88 + 0.24 * paint_chance(60, index));
    put(f, mesh, f->town->foliage, shape_placed(xyz(x, 0, z), 2 * PI * paint_chance(61, index), scale));
}

static void put_tree(const frontage *f, double x, double z, double size) {
    const town *t = f->town;
    uint32_t design = (uint32_t)(TREE_DESIGNS * paint_chance(62, t->kit.scene->instance_count));
    put_plant(f, f->detailed ? t->leafy_trees[design] : t->plain_trees[design], x, z, size);
}

static void put_fence(const frontage *f, town_prop prop, double from, double to) {
    long sections = lround((to - from) / FENCE_LENGTH);
    for (long i = 0; i < sections; i++)
        put_prop(f, prop, from + ((double)i + 0.5) * FENCE_LENGTH, 0, 0);
}

// Puts lamps and bollards along the kerb, with a tree or a bench between each two lamps.
static void furnish_kerb(const frontage *f, bool trees) {
    uint32_t lamps = f->is_long ? 5 : 4;
    double spacing = 2 * (f->half_length + 5) / lamps;
    double z = PAVEMENT_WIDTH - 0.55;
    for (uint32_t i = 0; i < lamps; i++) {
        double x = (i - (lamps - 1) / 2.0) * spacing + 1.5;
        put_lamp(f, PROP_STREET_LAMP, x, z);
        for (int bollard = -2; bollard <= 2; bollard++)
            if (bollard)
                put_prop(f, PROP_BOLLARD, x + 1.7 * bollard, z + 0.2, 0);
        if (f->detailed && f->is_long && i % 2 != f->seed / 2 % 2)
            put_prop(f, PROP_COUPLE, x - 2.6, z - 0.3, 0.2);
        if (i + 1 == lamps)
            break;
        if (trees && i % 2 == f->seed % 2)
            put_tree(f, x + spacing / 2, z - 0.2, 0.9);
        else
            put_prop(f, f->detailed && i == 1 ? PROP_BICYCLE : PROP_BENCH, x + spacing / 2, z - 0.1, 0);
    }
}

static void put_house(const frontage *f, const town_house *house, affine frontage_from_house, uint32_t lot) {
    town *t = f->town;
    uint32_t node = put(f, house->shell, t->masonry, frontage_from_house);
    kit_instance(&t->kit, house->windows, PICK(t->glass, f->seed, 20 + lot), node);
}

static void furnish_doorstep(const frontage *f, const town_house *house, double x, uint32_t lot) {
    if (house->shop && paint_chance(f->seed, 40 + lot) < (f->detailed ? 0.9 : 0.25)) {
        put_prop(f, PROP_CAFE_TABLE, x - 1.7, 1.1, 0.2);
        put_prop(f, PROP_CAFE_TABLE, x + 0.5, 1.2, -0.3);
    } else {
        put_prop(f, PROP_BARREL, x + 0.4, 0.6, 0);
        put_prop(f, PROP_CRATE, x + 1.2, 0.55, 0.2);
    }
    put_plant(f, f->town->planter, x + house->width / 2 - 0.3, 0.6, 1);
}

// Puts up houses, stretched to fill the building line between two points.
static void put_terrace(const frontage *f, double from, double to, uint32_t count) {
    const town_house *row[8];
    double total = 0;
    uint32_t design = (uint32_t)(HOUSE_DESIGNS * paint_chance(f->seed, 0));
    for (uint32_t lot = 0; lot < count; lot++) {
        // No step is a multiple of the number of styles or of colours, so neighbours differ in both.
        design += PICK(((uint32_t[]){1, 2, 3, 5, 7}), f->seed, 1 + lot);
        row[lot] = &f->town->houses[f->designs ? f->designs[lot] : design % HOUSE_DESIGNS];
        total += row[lot]->width;
    }
    double stretch = (to - from) / total;
    for (uint32_t lot = 0; lot < count; lot++) {
        double width = row[lot]->width * stretch;
        dvec3 foot = xyz(from + width / 2, 0, -0.3 * paint_chance(f->seed, 10 + lot));
        dvec3 scale = xyz(stretch * 0.995, 0.96 + 0.08 * paint_chance(f->seed, 30 + lot), 1);
        put_house(f, row[lot], affine_from_trs(foot, (dquat){0, 0, 0, 1}, scale), lot);
        furnish_doorstep(f, row[lot], foot.x, lot);
        if (lot % 4 == 1)
            put_lamp(f, PROP_WALL_LAMP, from + 0.1, foot.z);
        from += width;
    }
}

static void build_long_side(const frontage *f, bool wires) {
    put_terrace(f, -f->half_length, f->half_length, 8);
    furnish_kerb(f, true);
    for (int i = -2; i <= 2 && wires; i++) {
        double x = 9.0 * i - 8;
        put_prop(f, i % 2 ? PROP_BUNTING : PROP_FESTOON, x, BUILDING_LINE, 0);
        put_prop(f, PROP_POLE, x + WIRE_END.x, BUILDING_LINE + WIRE_END.z, 0);
    }
}

// The tower stands before tall houses, which close the view: no more can be seen of a larger town.
static void build_tower_side(frontage f) {
    double gap = f.half_length - HOUSE_DEPTH;
    put_house(&f, &f.town->tower, shape_placed(xyz(0, 0, -3.5), 0.3, 1), 0);
    f.designs = (const uint32_t[]){9};
    put_terrace(&f, -gap - 0.4, -3, 1);
    put_terrace(&f, 3, gap + 0.4, 1);
    furnish_kerb(&f, false);
}

// Puts two houses between fenced gardens.
static void build_short_side(const frontage *f) {
    double gap = f->half_length - HOUSE_DEPTH;
    put_terrace(f, -7, 7, 2);
    for (int side = -1; side <= 1; side += 2) {
        put_fence(f, PROP_PICKETS, side < 0 ? -gap : 7, side < 0 ? -7 : gap);
        put_tree(f, side * 10, -4, 1.1);
    }
    furnish_kerb(f, false);
}

static void build_back_garden(const frontage *f, bool outskirts) {
    double z = -HOUSE_DEPTH - 3;
    put_lamp(f, PROP_STREET_LAMP, 0, z - 5);
    for (int i = -4; i <= 4; i++)
        put_prop(f, PROP_HEDGE, FENCE_LENGTH * i, z, 0);
    for (int i = -2; i <= 2 && outskirts; i++)
        put_plant(f, f->town->shrub, 3 * i, z - 2, 1);
}

static void build_park_side(const frontage *f, bool wooded) {
    put_fence(f, PROP_RAILING, -f->half_length, f->half_length);
    furnish_kerb(f, false);
    for (int i = -2; i <= 2; i++) {
        double x = i * f->half_length / 2.7;
        // The trees are few, or they would shade the whole street.
        if (f->is_long ? wooded && i > 0 : i == 2)
            put_tree(f, x, -2.5 - 2 * paint_chance(f->seed, (uint32_t)(i + 2)), 1.45);
        put_plant(f, f->town->shrub, x + 3, -1.6, 1);
    }
    put_lamp(f, PROP_STREET_LAMP, 4, -11);
}

static void build_block(town *t, const ground_meshes *ground, int column, int row, int ring) {
    dvec3 centre = town_block_centre(column, row);
    // The park lets the low sun into the main street.
    bool park = row == 0 && (column == -1 || column == -2);
    uint32_t node = kit_place(&t->kit, ground->road, t->cobbles, shape_placed(centre, 0, 1));
    kit_instance(&t->kit, ground->pavement, t->flagstones, node);
    centre.y = KERB_HEIGHT;
    if (park) {
        kit_instance(&t->kit, ground->lawn, t->foliage, node);
        kit_place(&t->kit, t->props[PROP_BANDSTAND], t->painted, shape_placed(centre, 0, 1));
    }
    for (uint32_t side = 0; side < 4; side++) {
        bool is_long = side % 2;
        double reach = (is_long ? BLOCK_HALF_X : BLOCK_HALF_Z) - BUILDING_LINE;
        double yaw = side * PI / 2;
        dvec3 middle = dvec3_add(centre, xyz(reach * sin(yaw), 0, reach * cos(yaw)));
        frontage f = {.town = t,
                      .world_from_frontage = shape_placed(middle, yaw, 1),
                      .half_length = (is_long ? BLOCK_HALF_Z : BLOCK_HALF_X) - BUILDING_LINE,
                      .seed = (uint32_t)((column + 512) * 1024 + row + 512) * 4 + side,
                      .is_long = is_long,
                      .detailed = fabs(middle.x) < 60 && row >= 0 && middle.z > -110,
                      .designs = column == 0 && row == 0 && side == 3 ? sunlit_terrace : NULL};
        if (park)
            build_park_side(&f, side == 1 && column == -1);
        else if (is_long)
            build_long_side(&f, side == 3 && column % 3 == 0);
        else if (column == 0 && row == TOWER_ROW && side == 0)
            build_tower_side(f);
        else
            build_short_side(&f);
        if (!park)
            build_back_garden(&f, ring > TOWN_RINGS);
    }
}

// Textures the vertices so far from above, in step across the blocks.
static void pave(shape_builder *b) {
    for (uint32_t i = 0; i < b->vertex_count; i++) {
        b->vertices[i].u = b->vertices[i].position.x / PAVING_REPEAT;
        b->vertices[i].v = b->vertices[i].position.z / PAVING_REPEAT;
    }
}

static ground_meshes make_ground(town *t) {
    shape_builder *b = &t->kit.shape;
    ground_meshes ground;
    shape_plane(b, BLOCK_HALF_X, BLOCK_HALF_Z);
    pave(b);
    ground.road = kit_mesh(&t->kit, SHAPE_NORMALS | SHAPE_UVS | SHAPE_TANGENTS);

    double x = BLOCK_HALF_X - ROAD_HALF_WIDTH;
    double z = BLOCK_HALF_Z - ROAD_HALF_WIDTH;
    model_color(b, 0xd0c8bc);
    model_slab(b, 0, 2 * x, -0.1, KERB_HEIGHT - 0.01, -z, z);
    model_color(b, 0xbcae9e);
    model_slab(b, 0, 2 * x - 0.5, -0.1, KERB_HEIGHT, 0.25 - z, z - 0.25);
    pave(b);
    ground.pavement = model_mesh(t);

    model_color(b, 0x587838);
    model_slab(b, 0, 2 * (x - PAVEMENT_WIDTH), 0, KERB_HEIGHT + 0.04, PAVEMENT_WIDTH - z, z - PAVEMENT_WIDTH);
    ground.lawn = model_mesh(t);
    return ground;
}

static void lay_tramway(town *t) {
    shape_builder *b = &t->kit.shape;
    const double length = 12;
    model_color(b, 0x54545c);
    for (int side = -1; side <= 1; side += 2)
        model_slab(b, 0.72 * side, 0.09, -0.05, 0.015, 0, length);
    model_color(b, IRON);
    model_rod(b, xyz(0, 5.2, 0), xyz(0, 5.2, length), 0.007, 4);
    uint32_t mesh = model_mesh(t);
    for (int i = -9; i < 9; i++)
        kit_place(&t->kit, mesh, t->painted, shape_at(0, 0, i * length));
}

void town_lay_out(town *t) {
    ground_meshes ground = make_ground(t);
    lay_tramway(t);
    // Blocks are laid in square rings around the middle of the main street.
    for (int ring = 0; t->lamps_left && !t->kit.out_of_memory; ring++)
        for (int row = 1 + ring; row >= -ring; row--)
            for (int column = -1 - ring; column <= ring && t->lamps_left; column++)
                if (abs(2 * row - 1) > 2 * ring || abs(2 * column + 1) > 2 * ring)
                    build_block(t, &ground, column, row, ring);
}
