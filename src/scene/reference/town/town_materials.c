// The town's procedural textures. Most are near white, and take their colour from the vertices.
#include "scene/reference/town/model.h"

// One stone of a running bond.
typedef struct stone {
    uint32_t id;
    double inset; // from the nearest joint, in courses
    double down;  // from 0 to 1 across its course
} stone;

static inline stone stone_at(double u, double v, uint32_t columns, uint32_t courses) {
    double y = paint_fraction(v) * courses;
    uint32_t course = (uint32_t)y;
    double x = paint_fraction(u + (course % 2 * 0.5 + 0.25 * paint_chance(1, course)) / columns) * columns;
    uint32_t column = (uint32_t)x;
    double across = (0.5 - fabs(x - column - 0.5)) * courses / columns;
    double down = y - course, along = 0.5 - fabs(down - 0.5);
    return (stone){course * columns + column, across < along ? across : along, down};
}

static stone cobble_at(double u, double v) {
    return stone_at(u + 0.005 * paint_noise(u, v, 23), v + 0.008 * paint_noise(u, v, 17), 14, 20);
}

static double cobble_height(double u, double v) {
    return 0.001 * paint_ramp(0, 0.3, cobble_at(u, v).inset) + 0.0006 * paint_noise(u, v, 41);
}

static dvec3 paint_cobbles(double u, double v, const void *context) {
    (void)context;
    stone s = cobble_at(u, v);
    dvec3 tint = paint_mix(paint_stored(0x9a9698), paint_stored(0xa8998c), paint_chance(2, s.id));
    return dvec3_scale(tint,
                       (0.88 + 0.13 * paint_chance(3, s.id)) * (0.74 + 0.26 * paint_ramp(0, 0.13, s.inset)));
}

static dvec3 paint_flagstones(double u, double v, const void *context) {
    (void)context;
    stone s = stone_at(u, v, 5, 8);
    double wear = 0.84 + 0.1 * paint_chance(4, s.id) + 0.06 * paint_noise(u, v, 29);
    return paint_grey(wear * (0.62 + 0.38 * paint_ramp(0.005, 0.04, s.inset)));
}

static dvec3 paint_finishes(double u, double v, const void *context) {
    (void)context;
    town_finish finish = (town_finish)(v * FINISH_COUNT);
    v *= FINISH_COUNT * FINISH_HEIGHT / FINISH_WIDTH;
    if (finish == FINISH_PLASTER)
        return paint_grey(0.91 + 0.06 * paint_noise(u, v, 5) + 0.03 * paint_noise(u, v, 37));
    if (finish == FINISH_BRICK) {
        stone s = stone_at(u, v, 12, 32);
        return paint_grey((0.8 + 0.2 * paint_chance(5, s.id)) * (0.75 + 0.25 * paint_ramp(0, 0.2, s.inset)));
    }
    if (finish == FINISH_TILES) {
        stone s = stone_at(u, v, 14, 12);
        double lap = 0.6 + 0.4 * paint_ramp(0, 0.6, s.down);
        return paint_grey((0.82 + 0.18 * paint_chance(6, s.id)) * lap *
                          (0.8 + 0.2 * paint_ramp(0, 0.1, s.inset)));
    }
    return paint_grey(1);
}

// The window texture has rooms in its upper row and shops in its lower one.
typedef struct pane {
    uint32_t kind;
    bool shop, bar;
    double x, y; // from 0 to 1 across and down the window
} pane;

static pane pane_at(double u, double v) {
    pane p = {.kind = (uint32_t)(u * WINDOW_KINDS),
              .shop = v >= 0.5,
              .x = paint_fraction(u * WINDOW_KINDS),
              .y = paint_fraction(v * 2)};
    double upright = fabs(paint_fraction(p.x * (p.shop ? 3 : 2) + 0.5) - 0.5);
    double transom = p.shop ? fabs(p.y - 0.22) : fabs(paint_fraction(p.y * 3 + 0.5) - 0.5) / 3;
    p.bar = upright < 0.05 || transom < 0.014 || fabs(p.y - 0.5) > 0.485;
    return p;
}

static dvec3 paint_glass(double u, double v, const void *context) {
    (void)context;
    pane p = pane_at(u, v);
    if (p.bar)
        return paint_stored(p.shop ? 0x3a2c24 : 0xcfc6b6);
    return paint_mix(paint_stored(0x44526e), paint_stored(0x161a26), p.y);
}

// Shelves of goods against a bright wall.
static dvec3 shop_light(pane p) {
    dvec3 wall = paint_mix(paint_stored(0xffd484), paint_stored(0xe08428), p.y);
    double shelf = (p.y - 0.3) * 4.3;
    if (shelf < 0)
        return wall;
    uint32_t item = (uint32_t)shelf * 16 + (uint32_t)(p.x * 14);
    if (paint_fraction(shelf) > 0.9)
        return dvec3_scale(wall, 0.45);
    if (paint_fraction(shelf) < 0.3 + 0.8 * paint_chance(p.kind, item))
        return wall;
    return paint_mix(dvec3_scale(wall, 0.6), paint_stored(0x8a3c1c), paint_chance(p.kind, item + 64));
}

static dvec3 paint_rooms(double u, double v, const void *context) {
    (void)context;
    static const uint32_t lights[WINDOW_KINDS] = {0xffc868, 0, 0xf09a3c, 0, 0, 0xffb850, 0, 0xd8802c};
    pane p = pane_at(u, v);
    if (p.bar)
        return paint_grey(0);
    if (p.shop)
        return shop_light(p);
    dvec3 light = dvec3_scale(paint_stored(lights[p.kind]), 1 - 0.45 * hypot(p.x - 0.5, p.y - 0.35));
    bool curtain = fabs(p.x - 0.5) > 0.1 + 0.28 * paint_ramp(0, 0.75, p.y);
    double folds = 0.8 + 0.06 * sin(p.x * 70);
    return curtain ? dvec3_scale(xyz(light.x, light.y * 0.86, light.z * 0.7), folds) : light;
}

static dvec3 paint_glows(double u, double v, const void *context) {
    (void)v;
    (void)context;
    static const uint32_t glows[GLOW_COUNT] = {0, 0xffe0a8, 0x7c5220, 0x901408};
    return paint_stored(glows[(uint32_t)(u * GLOW_COUNT)]);
}

static void make_glass(town *t) {
    kit *k = &t->kit;
    uint32_t glass = kit_image(k, 64 * WINDOW_KINDS, 256, paint_glass, NULL);
    uint32_t rooms = kit_image(k, 64 * WINDOW_KINDS, 256, paint_rooms, NULL);
    for (uint32_t i = 0; i < WINDOW_KINDS; i++) {
        t->glass[i] = kit_textured(k, glass, 0.15);
        scene_material *material = kit_last_material(k);
        kit_store(material->emissive, paint_grey(1.35));
        material->textures[SCENE_SLOT_EMISSIVE].image = rooms;
        material->textures[SCENE_SLOT_EMISSIVE].uv_transform[0][2] = (float)i / WINDOW_KINDS;
    }
}

void town_make_materials(town *t) {
    kit *k = &t->kit;
    uint32_t bumps = kit_normal_map(k, &(paint_relief){cobble_height});
    t->cobbles = kit_textured(k, kit_image(k, 512, 512, paint_cobbles, NULL), 0.55);
    kit_last_material(k)->textures[SCENE_SLOT_NORMAL].image = bumps;
    t->flagstones = kit_textured(k, kit_image(k, 512, 512, paint_flagstones, NULL), 0.75);
    t->masonry = kit_textured(k, kit_image(k, 256, 4096, paint_finishes, NULL), 0.85);
    t->painted = kit_material(k, paint_grey(1), 0.55);
    t->foliage = kit_material(k, paint_grey(1), 0.8);
    kit_last_material(k)->double_sided = true;

    uint32_t glows = kit_image(k, GLOW_COUNT, 1, paint_glows, NULL);
    t->glowing = kit_material(k, paint_grey(1), 0.38);
    kit_store(kit_last_material(k)->emissive, paint_grey(5));
    kit_last_material(k)->textures[SCENE_SLOT_EMISSIVE].image = glows;
    make_glass(t);
}
