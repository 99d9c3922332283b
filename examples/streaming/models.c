#include "models.h"

#include <math.h>

#define PI 3.141592653589793
#define LEAF_CARDS 48
#define COAT (DYED | 0xc8c0b8)
#define WOOD 0x6b4f3a
#define PLASTER 0xe8dcc4

// An upright prism that may taper. `bottom` and `top` are its half widths along X and Z.
typedef struct block {
    double base[3], height, bottom[2], top[2];
    uint32_t color, sides;
} block;

double hash(int64_t a, int64_t b, int64_t c) {
    uint64_t bits = (uint64_t)a * 0x9e3779b97f4a7c15u + (uint64_t)b * 0xc2b2ae3d27d4eb4fu + (uint64_t)c;
    for (int i = 0; i < 3; i++)
        bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9u;
    return (double)(bits >> 11) * 0x1p-53;
}

void add_triangle(geometry *g, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = &g->indices[3 * g->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

// A vertex with no normal is shaded flat.
static void add_block(geometry *g, site at, block b) {
    uint32_t first = g->vertex_count, sides = b.sides ? b.sides : 4;
    for (uint32_t i = 0; i < 2 * sides; i++) {
        const double *half = i < sides ? b.bottom : b.top;
        double angle = PI * (2 * i + 1) / sides, stretch = 1 / cos(PI / sides);
        double x = b.base[0] + stretch * half[0] * sin(angle), z = b.base[2] + stretch * half[1] * cos(angle);
        g->vertices[g->vertex_count++] =
            (model_vertex){.position = {(float)(at.x + x * cos(at.heading) + z * sin(at.heading)),
                                        (float)(at.y + b.base[1] + (i < sides ? 0 : b.height)),
                                        (float)(at.z + z * cos(at.heading) - x * sin(at.heading))},
                           .color = b.color};
    }
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t here = first + i, next = first + (i + 1) % sides;
        add_triangle(g, here, next, next + sides);
        add_triangle(g, here, next + sides, here + sides);
        if (i > 0 && i + 1 < sides) {
            add_triangle(g, first, next, here);
            add_triangle(g, first + sides, here + sides, next + sides);
        }
    }
}

static block box(double x, double y, double z, double width, double height, double depth, uint32_t color) {
    return (block){{x, y, z}, height, {width / 2, depth / 2}, {width / 2, depth / 2}, color, 4};
}

void add_house(geometry *g, site at, double style) {
    static const uint32_t walls[] = {PLASTER, 0xe0b878, 0xd9a08a, 0xc9d2cf, 0xf0e8da};
    uint32_t floors = style < 0.5 ? 1 : 2, digits = (uint32_t)(style * 1000);
    double width = 6 + digits % 3, eaves = 0.6 + 2.5 * floors;
    add_block(g, at, box(0, -2, 0, width, eaves + 2, 5, walls[digits % 5]));
    add_block(g, at, (block){{0, eaves, 0}, 2.2, {width / 2 + 0.4, 3}, {width / 2 - 1, 0.05}, 0xa8503a, 4});
    add_block(g, at, box(1.2, eaves, -0.8, 0.6, 2.9, 0.6, 0x8a7466));
    add_block(g, at, box(0, -1, 2.5, 1, 3.1, 0.1, WOOD));
    for (uint32_t i = 0; i < 3 * floors; i++) {
        uint32_t color = hash(digits, i, 0) < 0.5 ? GLOWS | 0xffb860 : 0x39444f, storey = i / 3;
        double y = 1.2 + 2.5 * storey;
        add_block(g, at,
                  i % 3 ? box(i % 3 == 1 ? -2 : 2, y, 0, 0.8, 1, 5.1, color)
                        : box(0, y, 0, width + 0.1, 1, 0.8, color));
    }
}

void add_mill(geometry *g, site at) {
    add_block(g, at, (block){{0, -2, 0}, MILL_HEIGHT + 1, {2.1, 2.1}, {1.4, 1.4}, PLASTER, 8});
    add_block(g, at, (block){{0, MILL_HEIGHT - 1, 0}, 3, {1.8, 1.8}, {0.1, 0.1}, WOOD, 8});
    add_block(g, at, box(0, MILL_HEIGHT - 0.2, MILL_REACH / 2, 0.4, 0.4, MILL_REACH, WOOD));
}

void add_lamp(geometry *g, site at) {
    add_block(g, at, box(0, -0.5, 0, 0.12, LAMP_HEIGHT + 1.1, 0.12, 0x30302e));
    add_block(g, at, box(0, LAMP_HEIGHT + 0.5, LAMP_REACH / 2, 0.08, 0.08, LAMP_REACH, 0x30302e));
    add_block(g, at, box(0, LAMP_HEIGHT + 0.15, LAMP_REACH, 0.3, 0.35, 0.3, GLOWS | 0xffd9a0));
}

void add_fence(geometry *g, site at) {
    for (int i = -4; i <= 4; i++)
        add_block(g, at, box(0.7 * i, -0.5, 0, 0.16, 1.7, 0.06, PLASTER));
    add_block(g, at, box(0, 0.8, 0.05, 6, 0.12, 0.05, PLASTER));
}

// The crown is cards of leaves, which lie every way. The wind moves them, and leaves the trunk still.
static void build_tree(geometry *g) {
    add_block(g, (site){0}, (block){{0, -0.5, 0}, 6.5, {0.28, 0.28}, {0.08, 0.08}, WOOD, 5});
    for (uint32_t card = 0; card < LEAF_CARDS; card++) {
        double up = (card + 0.5) / LEAF_CARDS, out = 1.9 * sin(PI * pow(up, 0.7)), around = 2.4 * card;
        double turn = around + 2 * hash(card, 0, 0), tilt = 0.3 + 1.2 * hash(card, 1, 0);
        uint32_t first = g->vertex_count;
        for (uint32_t corner = 0; corner < 4; corner++) {
            double u = corner % 2 ? 1.1 : -1.1, v = corner / 2 ? 1.1 : -1.1, level = v * cos(tilt);
            g->vertices[g->vertex_count++] =
                (model_vertex){.position = {(float)(out * cos(around) + level * cos(turn) - u * sin(turn)),
                                            (float)(2.8 + 4.6 * up - v * sin(tilt)),
                                            (float)(out * sin(around) + level * sin(turn) + u * cos(turn))},
                               .color = 0x5c7c2a + 0x080801 * (uint32_t)(5 * up),
                               .weight = (float)(0.5 + up / 2),
                               .uv = {u > 0 ? 1 : 0.05f, v > 0 ? 1 : 0.05f}};
        }
        add_triangle(g, first, first + 1, first + 3);
        add_triangle(g, first, first + 3, first + 2);
    }
}

// The sails lie flat here, around the Y axis.
static void build_sails(geometry *g) {
    for (int arm = 0; arm < 4; arm++) {
        site at = {.heading = arm * PI / 2};
        add_block(g, at, box(0, 0, 3.75, 0.2, 0.2, 7.5, WOOD));
        for (int slat = 0; slat < 8; slat++)
            add_block(g, at, box(0.8, 0.05, 2.2 + 0.7 * slat, 1.5, 0.05, 0.45, PLASTER));
    }
}

// Bones 1 and 2 are the legs, and 3 and 4 the arms. skin.comp has their joints.
static void build_figure(geometry *g) {
    const site at = {0};
    add_block(g, at, (block){{0, 0.85, 0}, 0.65, {0.18, 0.12}, {0.23, 0.13}, COAT, 8});
    add_block(g, at, (block){{0, 1.52, 0}, 0.22, {0.09, 0.1}, {0.11, 0.11}, 0xe0ac88, 8});
    add_block(g, at, (block){{0, 1.72, 0}, 0.14, {0.26, 0.26}, {0.04, 0.04}, 0xd8bc70, 8});
    for (uint32_t bone = 1; bone <= 4; bone++) {
        double side = bone % 2 ? 1 : -1, joint = bone <= 2 ? 0.9 : 1.48;
        uint32_t first = g->vertex_count;
        for (int half = 0; half < 2; half++) {
            double length = bone <= 2 ? 0.45 : 0.32, width = bone <= 2 ? 0.075 : 0.05;
            add_block(g, at,
                      (block){{side * (bone <= 2 ? 0.1 : 0.28), joint - length * (half + 1), 0},
                              length,
                              {width, width},
                              {width, width},
                              bone <= 2 ? 0x38445c : COAT,
                              8});
        }
        for (model_vertex *v = &g->vertices[first]; v < &g->vertices[g->vertex_count]; v++) {
            v->bone = bone;
            v->weight = fminf(1, 0.4f + (float)joint - v->position[1]);
        }
    }
}

// Pointed leaves spiral out from the middle of the card.
static void draw_leaves(uint8_t leaves[LEAF_SIDE][LEAF_SIDE]) {
    for (int y = 0; y < LEAF_SIDE; y++) {
        for (int x = 0; x < LEAF_SIDE; x++) {
            leaves[y][x] = x + y == 0 ? 255 : 0;
            for (int leaf = 0; leaf < 14; leaf++) {
                double u = (double)x / LEAF_SIDE - 0.52, v = (double)y / LEAF_SIDE - 0.52, angle = 2.4 * leaf;
                double along = (u * cos(angle) + v * sin(angle) - 0.095 * sqrt(leaf)) / 0.12;
                if (fabs(v * cos(angle) - u * sin(angle)) < 0.07 * (1 - along * along))
                    leaves[y][x] = 255;
            }
        }
    }
}

void models_build(geometry models[MODEL_COUNT], uint8_t leaves[LEAF_SIDE][LEAF_SIDE]) {
    build_tree(&models[MODEL_TREE]);
    build_sails(&models[MODEL_SAILS]);
    build_figure(&models[MODEL_FIGURE]);
    draw_leaves(leaves);
}
