// Street furniture, one mesh each.
#include "scene/reference/town/figures.h"
#include "scene/reference/town/model.h"

// Adds a shade and a glowing globe above `light`. Call it last, since it sets what glows.
static void add_lantern(shape_builder *b, dvec3 light, double size) {
    affine outer = model_enter(b, shape_placed(light, 0, size));
    LATHE(b, xyz(0, 0, 0), 10, {0, 0.86}, {0.07, 0.68}, {0.27, 0.52}, {0, 0.52});
    model_glow(b, 0, GLOW_NONE);
    uint32_t globe = b->vertex_count;
    model_color(b, CREAM);
    model_ball(b, xyz(0, 0.4, 0), paint_grey(0.19), 10);
    model_glow(b, globe, GLOW_BULB);
    b->mesh_from_shape = outer;
}

static void add_street_lamp(shape_builder *b) {
    model_color(b, IRON);
    LATHE(b, xyz(0, 0, 0), 8, {0, 1.15}, {0.085, 1.05}, {0.1, 0.3}, {0.17, 0}, {0, 0});
    shape_knot crook[8] = {{{0, 1, 0}, 0.055}};
    double bend = STREET_LAMP_LIGHT.z / 2;
    for (int i = 0; i < 7; i++)
        crook[i + 1] = (shape_knot){
            {0, STREET_LAMP_LIGHT.y + 0.83 + bend * sin(i * PI / 6), bend * (1 - cos(i * PI / 6))}, 0.035};
    shape_tube(b, crook, COUNT_OF(crook), 6);
    add_lantern(b, STREET_LAMP_LIGHT, 1);
}

static void add_wall_lamp(shape_builder *b) {
    model_color(b, IRON);
    TUBE(b, 6, {{0, 3.1, 0}, 0.025}, {{0, 3.5, 0.4}, 0.02}, {{0, 3.55, 0.85}, 0.02}, {{0, 3.35, 1}, 0.02});
    add_lantern(b, WALL_LAMP_LIGHT, 0.75);
}

static void add_bollard(shape_builder *b) {
    model_color(b, IRON);
    LATHE(b, xyz(0, 0, 0), 6, {0, 0.92}, {0.075, 0.85}, {0.05, 0.74}, {0.09, 0});
}

static void add_railing(shape_builder *b) {
    model_color(b, IRON);
    model_slab(b, 0, FENCE_LENGTH, 0.42, 0.46, -0.02, 0.02);
    model_slab(b, 0, FENCE_LENGTH, 1.3, 1.34, -0.02, 0.02);
    for (int i = 1; i < 9; i++)
        LATHE(b, xyz(FENCE_LENGTH * (i / 9.0 - 0.5), 0, 0), 6, {0, 1.62}, {0.024, 1.48}, {0.024, 0.2});
    model_color(b, STONE);
    model_slab(b, 0, FENCE_LENGTH, 0, 0.25, -0.12, 0.12);
    model_slab(b, -FENCE_LENGTH / 2, 0.26, 0, 1.55, -0.14, 0.14);
    model_ball(b, xyz(-FENCE_LENGTH / 2, 1.66, 0), paint_grey(0.13), 8);
}

static void add_pickets(shape_builder *b) {
    model_color(b, CREAM);
    model_slab(b, 0, FENCE_LENGTH, 0.55, 0.65, -0.06, -0.02);
    for (int i = 0; i < 7; i++)
        model_slab(b, FENCE_LENGTH * ((i + 0.5) / 7 - 0.5), 0.13, 0, 1.05 + 0.08 * (i % 2), -0.02, 0.01);
}

static void add_bench(shape_builder *b) {
    model_color(b, 0x9a6238);
    for (int i = 0; i < 3; i++) {
        model_slab(b, 0, 1.7, 0.42, 0.46, -0.2 + 0.16 * i, -0.09 + 0.16 * i);
        model_slab(b, 0, 1.7, 0.54 + 0.15 * i, 0.63 + 0.15 * i, -0.27, -0.23);
    }
    model_color(b, IRON);
    for (int side = -1; side <= 1; side += 2) {
        model_slab(b, 0.7 * side, 0.05, 0, 0.92, -0.31, -0.26);
        model_slab(b, 0.7 * side, 0.05, 0, 0.42, 0.16, 0.21);
    }
}

static void add_cafe_table(shape_builder *b) {
    model_color(b, CREAM);
    LATHE(b, xyz(0, 0, 0), 10, {0, 0.75}, {0.38, 0.75}, {0.03, 0.7}, {0.03, 0.05}, {0.22, 0});
    model_color(b, 0x8c3a2c);
    for (int side = -1; side <= 1; side += 2) {
        model_slab(b, 0.68 * side, 0.38, 0.42, 0.46, -0.19, 0.19);
        model_slab(b, 0.86 * side, 0.03, 0.68, 0.88, -0.2, 0.2);
        for (int leg = 0; leg < 4; leg++) {
            double z = leg % 2 ? 0.15 : -0.18;
            model_slab(b, (leg < 2 ? 0.85 : 0.52) * side, 0.03, 0, leg < 2 ? 0.86 : 0.43, z, z + 0.03);
        }
    }
}

static void add_barrel(shape_builder *b) {
    model_color(b, 0x86583a);
    LATHE(b, xyz(0, 0, 0), 10, {0, 0.85}, {0.26, 0.85}, {0.33, 0.43}, {0.26, 0});
}

static void add_crate(shape_builder *b) {
    model_color(b, 0xa87c4c);
    model_slab(b, 0, 0.6, 0, 0.4, -0.22, 0.22);
    model_color(b, 0x946838);
    model_slab(b, 0.06, 0.42, 0.4, 0.68, -0.2, 0.14);
}

static void add_hedge(shape_builder *b) {
    model_color(b, 0x40602c);
    model_slab(b, 0, FENCE_LENGTH, 0, 1.2, -0.35, 0.35);
    model_shade(b, 0, 0, 1.2, 0.4);
}

static void add_couple(shape_builder *b) {
    for (int side = -1; side <= 1; side += 2) {
        b->mesh_from_shape = shape_placed(xyz(0.42 * side, 0, 0), -1.3 * side, 1 + 0.04 * side);
        town_add_figure(b, side < 0 ? 0 : 7);
        for (int leg = -1; leg <= 1; leg += 2) {
            affine outer = model_enter(b, shape_at(0.1 * leg, HIP_HEIGHT, 0));
            town_add_leg(b);
            b->mesh_from_shape = outer;
        }
    }
}

static void add_pole(shape_builder *b) {
    model_color(b, TIMBER);
    TUBE(b, 8, {{0, 0, 0}, 0.09}, {{0, WIRE_END.y + 0.1, 0}, 0.05});
}

// The wire runs from one facade, at share 0, to the one across the street.
static dvec3 wire_point(double share) {
    double across = 2 * share - 1;
    return xyz(WIRE_END.x * across, WIRE_END.y - 0.7 * (1 - across * across), WIRE_END.z * across);
}

static void add_wire(shape_builder *b) {
    shape_knot wire[13];
    for (int i = 0; i < 13; i++)
        wire[i] = (shape_knot){wire_point(i / 12.0), 0.01};
    model_color(b, IRON);
    shape_tube(b, wire, COUNT_OF(wire), 4);
}

static void add_festoon(shape_builder *b) {
    add_wire(b);
    model_glow(b, 0, GLOW_NONE);
    uint32_t bulbs = b->vertex_count;
    model_color(b, CREAM);
    for (int i = 1; i < 24; i++)
        model_ball(b, dvec3_add(wire_point(i / 24.0), xyz(0, -0.08, 0)), paint_grey(0.07), 6);
    model_glow(b, bulbs, GLOW_BULB);
}

static void add_bunting(shape_builder *b) {
    static const uint32_t colors[] = {0xd8443c, 0xf2c040, 0x3c8cb4, CREAM, 0x4c9c64};
    add_wire(b);
    for (uint32_t i = 1; i < 29; i++) {
        dvec3 tip = dvec3_add(wire_point((i + 0.35) / 30), xyz(0.2 * paint_chance(7, i) - 0.1, -0.5, 0));
        model_color(b, colors[i % COUNT_OF(colors)]);
        shape_prism(b, (dvec3[]){wire_point(i / 30.0), tip, wire_point((i + 0.7) / 30)}, 3, xyz(0.01, 0, 0));
    }
}

static void add_bandstand(shape_builder *b) {
    model_color(b, STONE);
    shape_cylinder(b, 4, 0.5, 24);
    model_color(b, CREAM);
    for (int i = 0; i < 10; i++) {
        dvec3 foot = xyz(3.6 * cos(i * PI / 5), 0.5, 3.6 * sin(i * PI / 5));
        model_rod(b, foot, xyz(foot.x, 4, foot.z), 0.12, 12);
    }
    model_color(b, 0x5fa08e);
    LATHE(b, xyz(0, 4, 0), 24, {0, 3.4}, {0.3, 2.3}, {1.8, 1.2}, {4.4, 0.15}, {4.4, 0}, {0, 0});
}

void town_make_props(town *t) {
    static void (*const makers[PROP_COUNT])(shape_builder *) = {[PROP_STREET_LAMP] = add_street_lamp,
                                                                [PROP_WALL_LAMP] = add_wall_lamp,
                                                                [PROP_BOLLARD] = add_bollard,
                                                                [PROP_RAILING] = add_railing,
                                                                [PROP_PICKETS] = add_pickets,
                                                                [PROP_BENCH] = add_bench,
                                                                [PROP_CAFE_TABLE] = add_cafe_table,
                                                                [PROP_BICYCLE] = town_add_bicycle,
                                                                [PROP_COUPLE] = add_couple,
                                                                [PROP_POLE] = add_pole,
                                                                [PROP_BARREL] = add_barrel,
                                                                [PROP_CRATE] = add_crate,
                                                                [PROP_HEDGE] = add_hedge,
                                                                [PROP_FESTOON] = add_festoon,
                                                                [PROP_BUNTING] = add_bunting,
                                                                [PROP_BANDSTAND] = add_bandstand};
    for (int prop = 0; prop < PROP_COUNT; prop++) {
        makers[prop](&t->kit.shape);
        t->props[prop] = model_mesh(t);
    }
}
