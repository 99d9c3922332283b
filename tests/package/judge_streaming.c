// judge_streaming FILE holds the last picture of examples/streaming to its land, met by rays in double
// precision. It judges whether the sun reaches the terrain near the camera, all of which was streamed in
// flight.
#include "base/linear.h"
#include "picture.h"
#include "streaming/land.h"

#include <stdio.h>

#define WIDTH 256
#define HEIGHT 144
#define HEADER "P6\n256 144\n255\n"
#define STEP 4
#define CELLS 9
#define FARTHEST 50.0
#define THING_RADIUS 12.0
#define EXPOSURE 1.4
#define LEAST_COSINE 0.2
#define LAMP_POOL 7.0
#define LEAST_SUNLIGHT \
    0.6 // The red light of the sky, the haze and lamps beyond their pools stays below this.

typedef struct hit {
    double distance;
    const model_vertex *terrain; // A corner of the triangle, or null for anything but terrain.
} hit;

static geometry models[MODEL_COUNT];
static uint8_t leaves[LEAF_SIDE][LEAF_SIDE];
static cell cells[CELLS];

static dvec3 corner(transform m, const model_vertex *v) {
    double p[3];
    for (int i = 0; i < 3; i++)
        p[i] = m[i][0] * v->position[0] + m[i][1] * v->position[1] + m[i][2] * v->position[2] + m[i][3];
    return (dvec3){p[0], p[1], p[2]};
}

static int texel(const model_vertex *const v[3], double s, double t, int axis) {
    double uv = v[0]->uv[axis] * (1 - s - t) + v[1]->uv[axis] * s + v[2]->uv[axis] * t;
    return (int)fmin(uv * LEAF_SIDE, LEAF_SIDE - 1);
}

static void meet(const geometry *g, transform m, dvec3 origin, dvec3 direction, hit *nearest) {
    for (const uint32_t *i = g->indices; i < g->indices + 3 * g->triangle_count; i += 3) {
        const model_vertex *const v[3] = {&g->vertices[i[0]], &g->vertices[i[1]], &g->vertices[i[2]]};
        dvec3 a = corner(m, v[0]), ab = dvec3_sub(corner(m, v[1]), a), ac = dvec3_sub(corner(m, v[2]), a);
        dvec3 from = dvec3_sub(origin, a), p = dvec3_cross(direction, ac), q = dvec3_cross(from, ab);
        double scale = 1 / dvec3_dot(ab, p), s = dvec3_dot(from, p) * scale,
               t = dvec3_dot(direction, q) * scale;
        double distance = dvec3_dot(ac, q) * scale;
        if (s >= 0 && t >= 0 && s + t <= 1 && distance > 1e-6 && distance < nearest->distance &&
            leaves[texel(v, s, t, 1)][texel(v, s, t, 0)])
            *nearest = (hit){distance, v[0]->normal[1] > 0 ? v[0] : NULL};
    }
}

static hit trace(dvec3 origin, dvec3 direction) {
    hit nearest = {INFINITY, NULL};
    for (const cell *c = cells; c < cells + CELLS; c++) {
        for (const thing *t = c->things; t < c->things + c->first[MODEL_COUNT]; t++) {
            transform m;
            land_place(t, FLIGHT_SECONDS, m);
            dvec3 from = dvec3_sub((dvec3){m[0][3], m[1][3], m[2][3]}, origin);
            if (t->model == MODEL_GROUND)
                meet(&c->ground, m, origin, direction, &nearest);
            else if (dvec3_length(dvec3_cross(from, direction)) < THING_RADIUS)
                meet(&models[t->model], m, origin, direction, &nearest);
        }
    }
    return nearest;
}

static bool is_judged(hit seen, dvec3 point, dvec3 to_sun) {
    for (const cell *c = cells; c < cells + CELLS; c++)
        for (uint32_t i = 0; i < c->lamp_count; i++)
            if (dvec3_length(dvec3_sub(point, (dvec3){c->lamps[i][0], c->lamps[i][1], c->lamps[i][2]})) <
                LAMP_POOL)
                return false;
    return seen.terrain && seen.distance < FARTHEST &&
           dvec3_dot(dvec3_normalize(dvec3_from_floats(seen.terrain->normal)), to_sun) > LEAST_COSINE;
}

// Undoes the picture's encoding and tone mapping, and the terrain's colour.
static bool looks_sunlit(uint8_t red, const model_vertex *terrain) {
    double linear = pow((red / 255.0 + 0.055) / 1.055, 2.4),
           albedo = pow((terrain->color >> 16) / 255.0, 2.2);
    return -log(1 - linear) / EXPOSURE / albedo > LEAST_SUNLIGHT;
}

int main(int argc, char **argv) {
    static uint8_t got[HEIGHT][WIDTH][3];
    if (argc != 2 || !read_picture(argv[1], HEADER, **got, sizeof got)) {
        fputs("usage: judge_streaming FILE, which is a PPM of 256 x 144\n", stderr);
        return 2;
    }
    camera lens = land_camera(FLIGHT_SECONDS, WIDTH, HEIGHT);
    dvec3 eye = {lens.position[0], lens.position[1], lens.position[2]};
    dvec3 to_sun = dvec3_normalize(dvec3_scale(dvec3_from_floats(sun_direction), -1));
    models_build(models, leaves);
    for (int i = 0; i < CELLS; i++) {
        cells[i].x = i % 3 - 1;
        cells[i].z = (int32_t)round(eye.z / CELL_WIDTH) - i / 3;
        land_generate(&cells[i], FLIGHT_GRID);
    }

    uint32_t judged[2] = {0}, wrong[2] = {0};
    for (int y = HEIGHT / 2; y < HEIGHT; y += STEP) {
        for (int x = 0; x < WIDTH; x += STEP) {
            dvec3 aside = dvec3_add(dvec3_scale(dvec3_from_floats(lens.right), (2 * x + 1.0) / WIDTH - 1),
                                    dvec3_scale(dvec3_from_floats(lens.down), (2 * y + 1.0) / HEIGHT - 1));
            dvec3 direction = dvec3_normalize(dvec3_add(dvec3_from_floats(lens.forward), aside));
            hit seen = trace(eye, direction);
            dvec3 point = dvec3_add(eye, dvec3_scale(direction, seen.distance));
            if (!is_judged(seen, point, to_sun))
                continue;
            bool is_lit = trace(point, to_sun).distance == INFINITY;
            judged[is_lit]++;
            wrong[is_lit] += looks_sunlit(got[y][x][0], seen.terrain) != is_lit;
        }
    }
    printf("streaming: %u of %u shadowed and %u of %u sunlit pixels are wrong\n", wrong[0], judged[0],
           wrong[1], judged[1]);
    // The wind and the figures' strides are left out of the rays.
    return 30 * wrong[0] < judged[0] && 30 * wrong[1] < judged[1] ? 0 : 1;
}
