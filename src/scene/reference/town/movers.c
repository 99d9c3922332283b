#include "scene/reference/town/movers.h"

#include "scene/reference/town/figures.h"
#include "scene/reference/town/model.h"

uint32_t town_make_cyclist(town *t, uint32_t design) {
    shape_builder *b = &t->kit.shape;
    model_color(b, 0x30323c);
    TUBE(b, 8, {{0.1, 1.02, -0.24}, 0.085}, {{0.14, 0.86, 0.16}, 0.065}, {{0.13, 0.45, 0.02}, 0.048});
    TUBE(b, 8, {{-0.1, 1.02, -0.24}, 0.085}, {{-0.14, 0.64, 0}, 0.065}, {{-0.13, 0.22, -0.16}, 0.048});
    b->mesh_from_shape = shape_placed(xyz(0, 0, 0), -PI / 2, 1);
    town_add_bicycle(b);
    b->mesh_from_shape =
        affine_from_trs(xyz(0, 0.2, -0.6), dquat_from_axis_angle(xyz(1, 0, 0), 0.42), xyz(1, 1, 1));
    town_add_figure(b, design);
    return model_mesh(t);
}

static void add_wheel(shape_builder *b, dvec3 hub, double radius) {
    model_color(b, 0x18181a);
    model_rod(b, xyz(hub.x - 0.09, hub.y, hub.z), xyz(hub.x + 0.09, hub.y, hub.z), radius, 16);
    model_color(b, CREAM);
    model_ball(b, hub, xyz(0.12, 0.7 * radius, 0.7 * radius), 10);
}

// A ball pushed out toward its box, as a pressed steel panel is.
static void add_pod(shape_builder *b, dvec3 centre, dvec3 radii, double roundness) {
    uint32_t first = b->vertex_count;
    shape_sphere(b, 1, 24, 12);
    for (uint32_t i = first; i < b->vertex_count; i++) {
        shape_vertex *vertex = &b->vertices[i];
        dvec3 n = vertex->normal;
        dvec3 p = xyz(copysign(pow(fabs(n.x), roundness), n.x), copysign(pow(fabs(n.y), roundness), n.y),
                      copysign(pow(fabs(n.z), roundness), n.z));
        vertex->position = dvec3_add(centre, xyz(p.x * radii.x, p.y * radii.y, p.z * radii.z));
        vertex->normal = dvec3_normalize(xyz(n.x * pow(fabs(n.x), 1 - roundness) / radii.x,
                                             n.y * pow(fabs(n.y), 1 - roundness) / radii.y,
                                             n.z * pow(fabs(n.z), 1 - roundness) / radii.z));
    }
}

static void add_light_pair(shape_builder *b, dvec3 right, double radius, town_glow glow) {
    uint32_t first = b->vertex_count;
    model_ball(b, right, paint_grey(radius), 8);
    model_ball(b, xyz(-right.x, right.y, right.z), paint_grey(radius), 8);
    model_glow(b, first, glow);
}

uint32_t town_make_car(town *t, uint32_t design) {
    static const uint32_t colors[CAR_DESIGNS] = {0xb82c28, 0x6cb0b4, 0xe8dcc0, 0x2c5c48, 0x34589c};
    shape_builder *b = &t->kit.shape;
    model_color(b, 0x1c2430);
    add_pod(b, xyz(0, 1.0, -0.25), xyz(0.64, 0.44, 0.95), 0.5);
    model_color(b, colors[design]);
    add_pod(b, xyz(0, 0.62, 0), xyz(0.74, 0.37, 1.72), 0.5);
    add_pod(b, xyz(0, 1.38, -0.27), xyz(0.57, 0.11, 0.82), 0.6);
    for (int i = 0; i < 4; i++) {
        double side = i % 2 ? 1 : -1;
        double end = i < 2 ? 1 : -1;
        model_color(b, colors[design]);
        model_rod(b, xyz(0.6 * side, 0.9, 0.84 * end - 0.25), xyz(0.49 * side, 1.38, 0.66 * end - 0.26), 0.05,
                  6);
        model_ball(b, xyz(0.62 * side, 0.52, 1.05 * end), xyz(0.2, 0.28, 0.52), 12);
        add_wheel(b, xyz(0.72 * side, 0.3, 1.05 * end), 0.3);
    }
    for (int end = -1; end <= 1; end += 2)
        model_rod(b, xyz(-0.66, 0.38, 1.72 * end), xyz(0.66, 0.38, 1.72 * end), 0.05, 8);
    model_glow(b, 0, GLOW_NONE);
    add_light_pair(b, xyz(0.48, 0.72, 1.59), 0.11, GLOW_BULB);
    add_light_pair(b, xyz(0.52, 0.7, -1.6), 0.075, GLOW_RED);
    return model_mesh(t);
}

// The corners of the tram's plan, counter-clockwise from above.
static dvec3 tram_corner(int corner, double y, double scale) {
    static const double plan[4][2] = {{1.1, 3.1}, {1.1, -3.1}, {0.6, -4.1}, {-0.6, -4.1}};
    double side = corner % 8 < 4 ? scale : -scale;
    return xyz(side * plan[corner % 4][0], y, side * plan[corner % 4][1]);
}

static void add_tram_layer(shape_builder *b, uint32_t color, double bottom, double top, double scale) {
    dvec3 outline[8];
    for (int i = 0; i < 8; i++)
        outline[i] = tram_corner(i, top, scale);
    model_color(b, color);
    shape_prism(b, outline, 8, xyz(0, bottom - top, 0));
}

uint32_t town_make_tram(town *t) {
    shape_builder *b = &t->kit.shape;
    add_tram_layer(b, IRON, 0.25, 0.6, 0.94);
    add_tram_layer(b, 0xf0b020, 0.55, 1.55, 1);
    add_tram_layer(b, TIMBER, 1.5, 1.6, 1.015);
    add_tram_layer(b, TIMBER, 2.25, 2.3, 0.99);
    add_tram_layer(b, CREAM, 2.55, 2.85, 1.01);
    add_pod(b, xyz(0, 2.86, 0), xyz(1.12, 0.28, 4.05), 0.55);
    for (int i = 0; i < 8; i++) {
        int panes = i % 4 ? 1 : 7;
        for (int pane = 0; pane < panes; pane++) {
            dvec3 foot =
                paint_mix(tram_corner(i, 1.55, 0.975), tram_corner(i + 1, 1.55, 0.975), (double)pane / panes);
            model_rod(b, foot, xyz(foot.x, 2.6, foot.z), 0.075, 6);
        }
    }
    model_color(b, IRON);
    model_rod(b, xyz(0, 3, 0.5), xyz(0, 5.2, -2.4), 0.03, 6);
    for (int i = 0; i < 4; i++)
        add_wheel(b, xyz(i % 2 ? 0.72 : -0.72, 0.36, i < 2 ? 1.5 : -1.5), 0.35);
    model_glow(b, 0, GLOW_NONE);
    uint32_t cabin = b->vertex_count;
    add_tram_layer(b, IRON, 1.58, 2.58, 0.96);
    model_glow(b, cabin, GLOW_AMBER);
    add_light_pair(b, xyz(0.36, 1.05, 4.08), 0.12, GLOW_BULB);
    add_light_pair(b, xyz(0.36, 1.05, -4.08), 0.12, GLOW_BULB);
    return model_mesh(t);
}

uint32_t town_make_bird(town *t) {
    shape_builder *b = &t->kit.shape;
    model_color(b, 0x30303a);
    model_ball(b, xyz(0, 0, 0), xyz(0.06, 0.06, 0.24), 6);
    for (int side = -1; side <= 1; side += 2)
        TUBE(b, 4, {{0, 0, 0.03}, 0.05}, {{0.26 * side, 0.2, 0.06}, 0.05}, {{0.6 * side, 0.18, -0.1}, 0.008});
    return model_mesh(t);
}
