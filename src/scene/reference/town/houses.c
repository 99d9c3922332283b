// Houses and the clock tower. Each is two meshes: a shell, coloured by its vertices, and its window panes.
#include "scene/reference/town/model.h"

#define GROUND_FLOOR 3.5
#define STOREY 2.8

typedef enum house_style {
    STYLE_HALF_TIMBERED,
    STYLE_MANSARD,
    STYLE_STEPPED,
    STYLE_PITCHED,
    STYLE_COUNT,
} house_style;

typedef struct house {
    shape_builder *shell, panes;
    uint32_t seed;
    house_style style;
    uint32_t storeys, bays; // above the ground floor; across the front
    double width, eaves, rise;
    uint32_t wall, accent, roof; // colours
    bool shop;
} house;

static bool gable_to_street(const house *h) {
    return h->style == STYLE_HALF_TIMBERED || h->style == STYLE_STEPPED;
}

static double bay_x(const house *h, uint32_t bay) {
    return ((bay + 0.5) / h->bays - 0.5) * (h->width - 0.6);
}

static double floor_y(uint32_t storey) {
    return GROUND_FLOOR + storey * STOREY;
}

// Adds a pane on the plane z = `z`, which shows a random room or shop.
static void add_pane(house *h, dvec3 foot, double width, double height, bool shop) {
    shape_builder *b = &h->panes;
    uint32_t first = b->vertex_count;
    b->mesh_from_shape = h->shell->mesh_from_shape;
    model_enter(b, affine_from_columns(xyz(1, 0, 0), xyz(0, 0, 1), xyz(0, -1, 0),
                                       xyz(foot.x, foot.y + height / 2, foot.z)));
    shape_plane(b, width / 2, height / 2);
    double kind = floor(paint_chance(h->seed, 100 + first) * WINDOW_KINDS);
    for (uint32_t i = first; i < b->vertex_count; i++) {
        b->vertices[i].u = (kind + b->vertices[i].u) / WINDOW_KINDS;
        b->vertices[i].v = (shop + b->vertices[i].v) / 2;
    }
}

static void add_window(house *h, dvec3 foot, double width, double height) {
    model_color(h->shell, CREAM);
    model_slab(h->shell, foot.x, width + 0.22, foot.y - 0.1, foot.y + height + 0.11, foot.z - 0.05,
               foot.z + 0.05);
    add_pane(h, xyz(foot.x, foot.y, foot.z + 0.06), width, height, false);
}

static void add_flower_box(house *h, double x, double y) {
    static const uint32_t blooms[] = {0xd8344a, 0xe8688c, 0xf0b030};
    model_color(h->shell, 0x47672f);
    model_ball(h->shell, xyz(x, y + 0.08, 0.24), xyz(0.56, 0.17, 0.18), 6);
    model_color(h->shell, PICK(blooms, h->seed, 1));
    for (int i = -1; i <= 1; i++)
        model_ball(h->shell, xyz(x + 0.3 * i, y + 0.18, 0.32), xyz(0.14, 0.1, 0.12), 4);
}

static void add_front_window(house *h, double x, double y, bool flowers) {
    shape_builder *b = h->shell;
    add_window(h, xyz(x, y, 0), 0.95, 1.55);
    model_slab(b, x, 1.3, y - 0.16, y - 0.04, 0, 0.22);
    if (h->style == STYLE_PITCHED) {
        model_color(b, h->accent);
        model_slab(b, x - 0.8, 0.4, y, y + 1.6, 0, 0.09);
        model_slab(b, x + 0.8, 0.4, y, y + 1.6, 0, 0.09);
    } else if (h->style != STYLE_HALF_TIMBERED) {
        model_slab(b, x, 1.36, y + 1.66, y + 1.82, 0, 0.2);
    }
    if (flowers)
        add_flower_box(h, x, y);
}

static void add_balcony(house *h, double y) {
    shape_builder *b = h->shell;
    double half = h->width / 2 - 0.6;
    model_color(b, CREAM);
    model_slab(b, 0, 2 * half + 0.1, y + 0.3, y + 0.44, 0, 0.8);
    model_color(b, IRON);
    model_slab(b, 0, 2 * half, y + 1.3, y + 1.35, 0.7, 0.76);
    for (int i = -10; i <= 10; i++)
        model_slab(b, half * i / 10, 0.035, y + 0.44, y + 1.32, 0.712, 0.748);
    for (int side = -1; side <= 1; side += 2)
        model_slab(b, side * half, 0.05, y + 1.29, y + 1.36, 0, 0.77);
}

static void add_timbers(house *h, double y) {
    shape_builder *b = h->shell;
    double bay = (h->width - 0.6) / h->bays;
    model_color(b, TIMBER);
    model_slab(b, 0, h->width, y + STOREY - 0.12, y + STOREY + 0.1, 0, 0.12);
    for (uint32_t i = 0; i <= h->bays; i++) {
        double x = bay_x(h, i) - bay / 2;
        model_slab(b, x, 0.2, y, y + STOREY, 0, 0.07);
        if (i == h->bays)
            break;
        model_bar(b, xyz(x, y, 0.04), xyz(x + bay / 2, y + 0.6, 0.04), 0.13, 0.05);
        model_bar(b, xyz(x + bay / 2, y + 0.6, 0.045), xyz(x + bay, y, 0.045), 0.13, 0.05);
    }
}

static void add_awning(house *h, double x, double width) {
    shape_builder *b = h->shell;
    const uint32_t stripes = 11;
    for (uint32_t i = 0; i < stripes; i++) {
        double left = x + width * ((double)i / stripes - 0.5);
        dvec3 outline[] = {{left, 2.95, 0.1}, {left, 2.88, 0.1}, {left, 2.3, 1.4}, {left, 2.5, 1.4}};
        model_color(b, i % 2 ? CREAM : h->accent);
        shape_prism(b, outline, 4, xyz(width / stripes, 0, 0));
    }
}

static void add_shop_front(house *h) {
    shape_builder *b = h->shell;
    double display = h->width - 2.7;
    model_color(b, h->accent);
    model_slab(b, 0, h->width - 0.5, 0, 3.25, 0, 0.12);
    model_slab(b, 0, h->width - 0.3, 2.96, 3.32, 0, 0.24);
    model_slab(b, -0.75, display + 0.2, 0.55, 0.68, 0, 0.26);
    for (int side = -1; side <= 1; side += 2)
        add_pane(h, xyz(-0.75 + side * (display / 4 + 0.03), 0.7, 0.13), display / 2 - 0.06, 2, true);
    add_pane(h, xyz(h->width / 2 - 1.15, 0.35, 0.13), 0.85, 2.35, true);
    if (paint_chance(h->seed, 2) < 0.75)
        add_awning(h, -0.75, display + 0.3);

    double x = h->width / 2 - 0.2;
    model_color(b, IRON);
    model_slab(b, x, 0.04, 4.1, 4.15, 0, 1.25);
    model_color(b, 0xd9a441);
    model_rod(b, xyz(x - 0.03, 3.76, 0.8), xyz(x + 0.03, 3.76, 0.8), 0.35, 12);
}

static void add_home_front(house *h) {
    shape_builder *b = h->shell;
    double x = bay_x(h, 0);
    model_color(b, CREAM);
    model_slab(b, x, 1.45, 0, 3.0, 0, 0.1);
    model_slab(b, x, 1.75, 3.0, 3.14, 0, 0.5);
    add_pane(h, xyz(x, 2.48, 0.11), 1.05, 0.4, false);
    model_color(b, h->accent);
    model_slab(b, x, 1.05, 0.3, 2.4, 0, 0.13);
    model_color(b, STONE);
    model_slab(b, x, 1.6, 0, 0.32, 0, 0.4);
    model_slab(b, x, 1.9, 0, 0.16, 0, 0.7);
    for (uint32_t bay = 1; bay < h->bays; bay++)
        add_front_window(h, bay_x(h, bay), 1.15, false);
}

static void add_front(house *h) {
    if (h->shop)
        add_shop_front(h);
    else
        add_home_front(h);
    for (uint32_t storey = 0; storey < h->storeys; storey++) {
        bool balcony = h->style == STYLE_MANSARD && storey == h->storeys - 2;
        bool flowers = storey == 0 && h->style != STYLE_MANSARD && h->style != STYLE_STEPPED;
        for (uint32_t bay = 0; bay < h->bays; bay++)
            add_front_window(h, bay_x(h, bay), floor_y(storey) + 0.75, flowers);
        if (balcony)
            add_balcony(h, floor_y(storey));
        if (h->style == STYLE_HALF_TIMBERED)
            add_timbers(h, floor_y(storey));
    }
    model_color(h->shell, 0x4a4f55);
    model_rod(h->shell, xyz(0.14 - h->width / 2, 0, 0.2), xyz(0.14 - h->width / 2, h->eaves, 0.2), 0.055, 6);
}

static void add_side_windows(house *h) {
    for (int side = 1; side < 4; side++) {
        dvec3 middle =
            side == 2 ? xyz(0, 0, -HOUSE_DEPTH) : xyz((2 - side) * h->width / 2, 0, -HOUSE_DEPTH / 2);
        affine outer = model_enter(h->shell, shape_placed(middle, side * PI / 2, 1));
        for (uint32_t storey = 0; storey <= h->storeys; storey++)
            for (int i = -1; i <= 1; i += 2) {
                dvec3 foot = xyz(1.7 * i, floor_y(storey) - 2.05, 0.01);
                // The back is seen only from afar, and does without frames.
                if (side == 2)
                    add_pane(h, foot, 0.95, 1.5, false);
                else
                    add_window(h, foot, 0.95, 1.5);
            }
        if (side != 2 && !gable_to_street(h))
            add_window(h, xyz(0, h->eaves + 0.5, 0), 0.9, 1.3);
        h->shell->mesh_from_shape = outer;
    }
}

// Enters a frame in which the ridge runs along -Z from the origin, and gives the roof's half span and length.
static affine enter_roof(house *h, double *half, double *length) {
    bool gabled = gable_to_street(h);
    *half = (gabled ? h->width : HOUSE_DEPTH) / 2;
    *length = gabled ? HOUSE_DEPTH : h->width;
    dvec3 start = gabled ? xyz(0, h->eaves, 0) : xyz(h->width / 2, h->eaves, -HOUSE_DEPTH / 2);
    return model_enter(h->shell, shape_placed(start, gabled ? 0 : PI / 2, 1));
}

// The outline runs from the right eaves over the ridge to the left ones.
static uint32_t roof_outline(const house *h, double half, dvec3 outline[5]) {
    uint32_t count = 0;
    outline[count++] = xyz(half, 0, 0);
    if (h->style == STYLE_MANSARD)
        outline[count++] = xyz(half - 1.1, h->rise - 0.9, 0);
    outline[count++] = xyz(0, h->rise, 0);
    if (h->style == STYLE_MANSARD)
        outline[count++] = xyz(1.1 - half, h->rise - 0.9, 0);
    outline[count++] = xyz(-half, 0, 0);
    return count;
}

static void add_walls(house *h) {
    shape_builder *b = h->shell;
    model_color(b, h->wall);
    model_slab(b, 0, h->width, 0, GROUND_FLOOR, -HOUSE_DEPTH, 0);
    model_slab(b, 0, h->width, GROUND_FLOOR, h->eaves, -HOUSE_DEPTH, 0);
    double half;
    double length;
    dvec3 outline[5];
    affine outer = enter_roof(h, &half, &length);
    shape_prism(b, outline, roof_outline(h, half, outline), xyz(0, 0, -length));
    b->mesh_from_shape = outer;
    for (int step = 0; step < 5 && h->style == STYLE_STEPPED; step++) {
        double y = h->eaves + step * (h->rise + 0.7) / 5;
        model_slab(b, 0, h->width * (1 - step / 5.0), y, y + (h->rise + 0.7) / 5, -0.4, 0.02);
    }
    model_shade(b, 0, 0, GROUND_FLOOR, 0.6);
    model_finish(b, 0, h->style == STYLE_STEPPED ? FINISH_BRICK : FINISH_PLASTER);
}

static void add_roof(house *h) {
    shape_builder *b = h->shell;
    uint32_t first = b->vertex_count;
    double half;
    double length;
    dvec3 outline[5];
    affine outer = enter_roof(h, &half, &length);
    uint32_t count = roof_outline(h, half, outline);
    double overhang = h->style == STYLE_HALF_TIMBERED ? 0.55 : h->style == STYLE_STEPPED ? -0.3 : 0.08;
    model_color(b, h->roof);
    for (uint32_t i = 1; i < count; i++)
        model_bar(b, xyz(outline[i].x, outline[i].y, overhang),
                  xyz(outline[i - 1].x, outline[i - 1].y, overhang), 0.2, length + overhang + 0.08);
    model_rod(b, xyz(0, h->rise + 0.06, overhang + 0.02), xyz(0, h->rise + 0.06, -length - 0.1), 0.17, 6);
    b->mesh_from_shape = outer;
    model_finish(b, first, FINISH_TILES);
}

static void add_dormer(house *h, double x) {
    shape_builder *b = h->shell;
    double y = h->eaves + 0.5;
    double z = h->style == STYLE_MANSARD ? -0.05 : -0.4;
    model_color(b, h->wall);
    dvec3 outline[] = {
        {x - 0.6, y, z}, {x + 0.6, y, z}, {x + 0.6, y + 1.3, z}, {x, y + 1.75, z}, {x - 0.6, y + 1.3, z}};
    shape_prism(b, outline, 5, xyz(0, 0, -2.6));
    model_color(b, h->roof);
    model_bar(b, xyz(x - 0.8, y + 1.15, z + 0.2), xyz(x, y + 1.75, z + 0.2), 0.1, 3);
    model_bar(b, xyz(x, y + 1.75, z + 0.2), xyz(x + 0.8, y + 1.15, z + 0.2), 0.1, 3);
    add_window(h, xyz(x, y + 0.25, z), 0.7, 0.95);
}

static void add_roof_trim(house *h) {
    shape_builder *b = h->shell;
    model_color(b, h->style == STYLE_HALF_TIMBERED ? TIMBER : CREAM);
    model_slab(b, 0, h->width + 0.06, GROUND_FLOOR - 0.1, GROUND_FLOOR + 0.1, -HOUSE_DEPTH - 0.03, 0.14);
    for (int step = 0; step < 5 && h->style == STYLE_STEPPED; step++) {
        double y = h->eaves + (step + 1) * (h->rise + 0.7) / 5;
        for (int side = -1; side <= 1; side += 2)
            model_slab(b, side * h->width * (0.45 - step / 10.0), h->width / 10 + 0.12, y, y + 0.12, -0.46,
                       0.12);
    }
    if (gable_to_street(h)) {
        add_window(h, xyz(0, h->eaves + 0.7, 0.02), 0.9, 1.35);
    } else {
        model_slab(b, 0, h->width + 0.1, h->eaves - 0.16, h->eaves + 0.08, -0.2, 0.5);
        model_slab(b, 0, h->width + 0.04, h->eaves - 0.42, h->eaves - 0.16, -0.2, 0.2);
        add_dormer(h, -h->width / 4.5);
        add_dormer(h, h->width / 4.5);
    }
    double x = h->width * (paint_chance(h->seed, 3) < 0.5 ? -0.3 : 0.3);
    double top = h->eaves + h->rise + 0.7;
    model_color(b, 0x8c5340);
    model_slab(b, x, 0.65, h->eaves, top, -3.6, -2.6);
    model_color(b, STONE);
    model_slab(b, x, 0.8, top, top + 0.14, -3.68, -2.52);
    model_color(b, 0xb8683e);
    for (int pot = 0; pot < 2; pot++)
        model_rod(b, xyz(x, top, -2.85 - 0.5 * pot), xyz(x, top + 0.65, -2.85 - 0.5 * pot), 0.12, 6);
}

static town_house finish_house(town *t, house *h) {
    town_house done = {.shell = model_mesh(t), .width = h->width, .shop = h->shop};
    t->kit.shape = h->panes;
    done.windows = kit_mesh(&t->kit, SHAPE_NORMALS | SHAPE_UVS);
    return done;
}

static town_house make_house(town *t, uint32_t design) {
    static const uint32_t plasters[] = {0xe9b95c, 0xd9826a, 0x6ca0c0, 0xd8c4a0, 0x9db894,
                                        0xe3a69a, 0xd46a4c, 0x7c9cc4, 0xf0d28e};
    static const uint32_t bricks[] = {0xb5624a, 0x9a5444, 0xc98a62};
    static const uint32_t accents[] = {0x24584e, 0x9c2c2c, 0x28466e, 0x3c6a44, 0x6c2c40};
    static const uint32_t tiles[] = {0xb4583a, 0x9c4a36, 0xc06c44};
    house h = {.shell = &t->kit.shape, .panes = shape_begin(), .seed = 1000 + design};
    h.style = (house_style)(design % STYLE_COUNT);
    h.storeys = h.style == STYLE_MANSARD ? 3 : PICK(((uint32_t[]){1, 2, 2, 2, 3}), h.seed, 4);
    h.bays = gable_to_street(&h) && paint_chance(h.seed, 6) < 0.45 ? 2 : 3;
    h.width = 0.9 + h.bays * 2.15;
    h.eaves = floor_y(h.storeys) + 0.25;
    h.rise = gable_to_street(&h) ? 0.62 * h.width : 3.5;
    h.wall = h.style == STYLE_STEPPED ? PICK(bricks, h.seed, 7) : plasters[design % COUNT_OF(plasters)];
    h.accent = PICK(accents, h.seed, 8);
    h.roof = h.style == STYLE_MANSARD ? 0x5a6478 : PICK(tiles, h.seed, 9);
    h.shop = paint_chance(h.seed, 10) < 0.6;

    add_walls(&h);
    add_roof(&h);
    uint32_t trim = h.shell->vertex_count;
    add_front(&h);
    add_side_windows(&h);
    add_roof_trim(&h);
    model_finish(h.shell, trim, FINISH_PAINT);
    return finish_house(t, &h);
}

// It takes its glow from the bright wall above a shop's shelves.
static void add_clock_face(house *h, dvec3 centre) {
    shape_builder *b = &h->panes;
    uint32_t first = b->vertex_count;
    b->mesh_from_shape = h->shell->mesh_from_shape;
    model_rod(b, xyz(centre.x, centre.y, 0), centre, 2.1, 24);
    for (uint32_t i = first; i < b->vertex_count; i++) {
        b->vertices[i].u = 0.5 / WINDOW_KINDS;
        b->vertices[i].v = 0.55;
    }
}

// One of the tower's four sides, which is the plane z = 0.
static void add_tower_side(house *h) {
    shape_builder *b = h->shell;
    for (int level = 0; level < 4; level++)
        for (int i = -1; i <= 1; i += 2)
            add_window(h, xyz(1.3 * i, 2.5 + 5 * level, 0), 1, 2.6);
    for (int i = -1; i <= 1; i++)
        add_pane(h, xyz(1.6 * i, 29.2, -0.58), 1, 3, true);
    model_color(b, CREAM);
    model_slab(b, 3.6, 1.2, 0, 28, -1, 0.2);
    LATHE(b, xyz(3.6, 28, -0.4), 8, {0, 5}, {0.6, 2.2}, {0.6, 0}, {0, 0});
    add_clock_face(h, xyz(0, 24.6, 0.25));
    model_color(b, IRON);
    model_rod(b, xyz(0, 24.6, 0), xyz(0, 24.6, 0.15), 2.4, 24);
    model_bar(b, xyz(0, 24.6, 0.36), xyz(-1.1, 24, 0.36), 0.26, 0.06);
    model_bar(b, xyz(0, 24.6, 0.42), xyz(1.5, 25.6, 0.42), 0.2, 0.06);
}

static town_house make_tower(town *t) {
    house h = {.shell = &t->kit.shape, .panes = shape_begin(), .seed = 999, .width = 8};
    shape_builder *b = h.shell;
    model_color(b, 0xdcb48c);
    model_slab(b, 0, 8, 0, 28, -4, 4);
    model_slab(b, 0, 6.8, 28, 33, -3.4, 3.4);
    model_color(b, CREAM);
    for (int level = 0; level < 3; level++)
        model_slab(b, 0, 9, 11 + 8.4 * level + (level == 1 ? 1.8 : 0),
                   11.5 + 8.4 * level + (level == 1 ? 1.8 : 0), -4.5, 4.5);
    model_slab(b, 0, 7.6, 33, 33.5, -3.8, 3.8);
    model_color(b, 0x5fa08e);
    LATHE(b, xyz(0, 33.5, 0), 16, {0, 17}, {0.15, 13}, {0.6, 9.5}, {1.5, 8}, {1.0, 7.2}, {1.0, 5.6},
          {1.8, 4.6}, {3.1, 3.4}, {3.6, 2}, {3.3, 0.6}, {3.5, 0}, {0, 0});
    for (int side = 0; side < 4; side++) {
        double yaw = side * PI / 2;
        b->mesh_from_shape = shape_placed(xyz(4 * sin(yaw), 0, 4 * cos(yaw)), yaw, 1);
        add_tower_side(&h);
    }
    model_finish(b, 0, FINISH_PAINT);
    return finish_house(t, &h);
}

void town_make_houses(town *t) {
    for (uint32_t i = 0; i < HOUSE_DESIGNS; i++)
        t->houses[i] = make_house(t, i);
    t->tower = make_tower(t);
}
