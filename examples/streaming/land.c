#include "land.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define PI 3.141592653589793
#define FLIGHT_SPEED 30.0
#define TREE_TRIES 200
#define PLOTS 4 // Along each side of a cell's road.

const float sun_direction[3] = {0.8f, -0.28f, 0.53f};

static double ease(double from, double to, double x) {
    double t = fmin(fmax((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

// Value noise from 0 to 1, with features of about this size.
static double noise(double x, double z, int size) {
    double u = floor(x / size), v = floor(z / size), sum = 0;
    double across = ease(0, 1, x / size - u), along = ease(0, 1, z / size - v);
    for (int i = 0; i < 4; i++)
        sum += hash((int64_t)u + i % 2, (int64_t)v + i / 2, size) * (i % 2 ? across : 1 - across) *
               (i / 2 ? along : 1 - along);
    return sum;
}

static double road_x(double z) {
    return 10 * sin(z / 41);
}

static double height_at(double x, double z) {
    double hills = 26 * noise(x, z, 110) + 7 * noise(x, z, 37) - 8;
    return 3 * noise(0, z, 90) + hills * ease(12, 110, fabs(x - road_x(z)));
}

// Returns the site on the ground that is `aside` from the middle of the road, and faces it.
static site roadside(double aside, double z) {
    double x = road_x(z) + aside, bend = atan(road_x(z + 0.5) - road_x(z - 0.5));
    return (site){x, height_at(x, z), z, bend - copysign(PI / 2, aside)};
}

static site in_cell(const cell *c, site at) {
    return (site){at.x - c->x * CELL_WIDTH, at.y, at.z - c->z * CELL_WIDTH, at.heading};
}

static uint32_t ground_color(double x, double z) {
    static const double grass[] = {98, 124, 54}, wheat[] = {186, 164, 84}, road[] = {176, 156, 128};
    double ripe = ease(0.5, 0.7, noise(x, z, 45)), worn = ease(4, 2, fabs(x - road_x(z)));
    uint32_t color = 0;
    for (int i = 0; i < 3; i++) {
        double field = grass[i] + ripe * (wheat[i] - grass[i]);
        color = color << 8 | (uint32_t)((field + worn * (road[i] - field)) * (0.9 + 0.15 * noise(x, z, 3)));
    }
    return color;
}

static void add_terrain(cell *c, uint32_t grid) {
    geometry *g = &c->ground;
    for (uint32_t row = 0; row <= grid; row++) {
        for (uint32_t column = 0; column <= grid; column++) {
            double u = CELL_WIDTH * ((double)column / grid - 0.5), x = c->x * CELL_WIDTH + u;
            double v = CELL_WIDTH * ((double)row / grid - 0.5), z = c->z * CELL_WIDTH + v,
                   y = height_at(x, z);
            uint32_t here = g->vertex_count++;
            g->vertices[here] = (model_vertex){
                .position = {(float)u, (float)y, (float)v},
                .color = ground_color(x, z),
                .normal = {(float)(y - height_at(x + 0.1, z)), 0.1f, (float)(y - height_at(x, z + 0.1))}};
            if (row < grid && column < grid) {
                add_triangle(g, here, here + grid + 1, here + 1);
                add_triangle(g, here + 1, here + grid + 1, here + grid + 2);
            }
        }
    }
}

static void add_village(cell *c) {
    for (int plot = 0; plot < 2 * PLOTS; plot++) {
        int pair = plot / 2;
        double side = plot % 2 ? 1 : -1, z = CELL_WIDTH * (c->z + (pair + 0.5) / PLOTS - 0.5);
        if (hash(c->z, plot, 1) < 0.55)
            add_house(&c->ground, in_cell(c, roadside(8.5 * side, z)), hash(c->z, plot, 2));
        else
            add_fence(&c->ground, in_cell(c, roadside(5 * side, z)));
        if (plot % 2 == pair % 2) {
            site post = roadside(4 * side, z + 6);
            add_lamp(&c->ground, in_cell(c, post));
            const double light[] = {post.x + LAMP_REACH * sin(post.heading), post.y + LAMP_HEIGHT,
                                    post.z + LAMP_REACH * cos(post.heading)};
            memcpy(c->lamps[c->lamp_count++], light, sizeof light);
        }
    }
}

// Things must come in the order of their models.
static void add_thing(cell *c, model m, site at, double scale) {
    c->things[c->first[MODEL_COUNT]] = (thing){m, at, scale};
    for (model later = m + 1; later <= MODEL_COUNT; later++)
        c->first[later]++;
}

void land_generate(cell *c, uint32_t grid) {
    c->ground.vertex_count = c->ground.triangle_count = c->lamp_count = 0;
    memset(c->first, 0, sizeof c->first);
    site centre = {.x = c->x * CELL_WIDTH, .z = c->z * CELL_WIDTH};
    site mill = {.x = centre.x - copysign(24, centre.x), .z = centre.z, .heading = -copysign(0.6, centre.x)};
    mill.y = height_at(mill.x, mill.z);
    bool has_mill = c->x != 0 && (c->x + c->z) % 3 == 0;

    add_terrain(c, grid);
    add_thing(c, MODEL_GROUND, centre, 1);
    for (int i = 1; i <= TREE_TRIES; i++) {
        double x = centre.x + CELL_WIDTH * (hash(c->x, c->z, 4 * i) - 0.5);
        double z = centre.z + CELL_WIDTH * (hash(c->x, c->z, 4 * i + 1) - 0.5),
               age = hash(c->x, c->z, 4 * i + 2);
        bool is_clear = fabs(x - road_x(z)) > 14 && !(has_mill && hypot(x - mill.x, z - mill.z) < 14);
        if (is_clear && hash(c->x, c->z, 4 * i + 3) < 0.03 + 0.5 * ease(0.5, 0.2, noise(x, z, 45)))
            add_thing(c, MODEL_TREE, (site){x, height_at(x, z), z, 100 * age}, 0.7 + 0.6 * age);
    }
    if (has_mill) {
        add_mill(&c->ground, in_cell(c, mill));
        add_thing(c, MODEL_SAILS, mill, 1);
    }
    if (c->x == 0) {
        add_village(c);
        for (int i = 0; i < CELL_FIGURES; i++)
            add_thing(c, MODEL_FIGURE, (site){.z = centre.z, .heading = 2 * PI * hash(c->z, i, 3)},
                      0.9 + 0.2 * hash(c->z, i, 4));
    }
}

// A figure walks up one side of its cell's road and down the other.
static site along_lap(const thing *t, double lap) {
    return roadside((0.6 + 10 * (t->scale - 0.9)) * cos(lap), t->site.z + 21 * asin(0.99 * sin(lap)));
}

static site stroll(const thing *t, double seconds) {
    double lap = t->site.heading + seconds * t->scale / 15;
    site now = along_lap(t, lap), next = along_lap(t, lap + 0.01);
    now.heading = atan2(next.x - now.x, next.z - now.z);
    return now;
}

void land_place(const thing *t, double seconds, transform world_from_object) {
    site at = t->model == MODEL_FIGURE ? stroll(t, seconds) : t->site;
    double c = t->scale * cos(at.heading), s = t->scale * sin(at.heading);
    const transform upright = {{c, 0, s, at.x}, {0, t->scale, 0, at.y}, {-s, 0, c, at.z}};
    memcpy(world_from_object, upright, sizeof upright);
    if (t->model == MODEL_SAILS) {
        double u = cos(seconds + at.x + at.z), v = sin(seconds + at.x + at.z);
        const transform turning = {{c * u, s, c * v, at.x + s * MILL_REACH},
                                   {v, 0, -u, at.y + MILL_HEIGHT},
                                   {-s * u, c, -s * v, at.z + c * MILL_REACH}};
        memcpy(world_from_object, turning, sizeof turning);
    }
}

camera land_camera(double seconds, uint32_t width, uint32_t height) {
    site below = roadside(3, -FLIGHT_SPEED * seconds), ahead = roadside(0, below.z - 60);
    return camera_aim((const double[]){below.x, below.y + 15, below.z},
                      (const float[]){(float)(ahead.x - below.x), -15, -60}, width, height);
}
