// judge minimal|deferred FILE holds an example's picture to its scene, met by rays in double precision. A
// pixel is judged where its eight neighbours show the same face under the same lights. The ball only casts
// shadows.
#include "base/linear.h"
#include "engine/scene.h"
#include "picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIDTH 640
#define HEIGHT 360
#define HEADER "P6\n640 360\n255\n"
#define LAST_FRAME 7
#define AMBIENT 0.02
#define TOLERANCE 2
#define SKY OBJECT_COUNT

typedef struct hit {
    double distance;
    uint32_t object;
    dvec3 normal;
} hit;

typedef struct expected {
    uint32_t face, hidden; // a bit for each light
    double color[3];       // from 0 to 255
} expected;

static scene courtyard;

// Both take a ray in the shape's own space.
static hit meet_ball(dvec3 origin, dvec3 direction) {
    double a = dvec3_dot(direction, direction), b = -dvec3_dot(direction, origin);
    double discriminant = b * b - a * (dvec3_dot(origin, origin) - 1);
    return (hit){.distance = discriminant >= 0 ? (b - sqrt(discriminant)) / a : INFINITY};
}

static hit meet_box(dvec3 origin, dvec3 direction) {
    const dvec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    hit in = {.distance = -INFINITY};
    double out = INFINITY;
    for (int i = 0; i < 3; i++) {
        double start = dvec3_dot(origin, axes[i]), speed = dvec3_dot(direction, axes[i]);
        double side = copysign(1, speed), enter = (-side - start) / speed;
        if (enter > in.distance)
            in = (hit){.distance = enter, .normal = dvec3_scale(axes[i], -side)};
        out = fmin(out, (side - start) / speed);
    }
    return in.distance <= out ? in : (hit){.distance = INFINITY};
}

static hit trace(dvec3 origin, dvec3 direction) {
    hit nearest = {.distance = INFINITY, .object = SKY};
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        const double(*m)[4] = courtyard.objects[i].world_from_object;
        dvec3 from = {(origin.x - m[0][3]) / m[0][0], (origin.y - m[1][3]) / m[1][1],
                      (origin.z - m[2][3]) / m[2][2]};
        dvec3 along = {direction.x / m[0][0], direction.y / m[1][1], direction.z / m[2][2]};
        hit h = courtyard.objects[i].shape == SHAPE_BALL ? meet_ball(from, along) : meet_box(from, along);
        h.object = i;
        if (h.distance > 1e-9 && h.distance < nearest.distance)
            nearest = h;
    }
    return nearest;
}

// The share of a light's colour that arrives, or -1 where something is in its way.
static double receive(const light *l, dvec3 point, dvec3 normal) {
    dvec3 vector = dvec3_from_floats(l->vector);
    dvec3 to_light = l->range > 0 ? dvec3_sub(vector, point) : dvec3_scale(vector, -1);
    double distance = dvec3_length(to_light), cosine = dvec3_dot(normal, to_light) / distance;
    double falloff = l->range > 0 ? (1 - pow(distance / l->range, 4)) / (distance * distance) : 1;
    if (cosine <= 0 || falloff <= 0)
        return 0;
    return trace(point, to_light).distance < (l->range > 0 ? 1 : INFINITY) ? -1 : cosine * falloff;
}

static double encode_srgb(double linear) {
    return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(fmin(linear, 1), 1 / 2.4) - 0.055;
}

static expected expect(const camera *c, int x, int y, bool is_shaded) {
    dvec3 eye = {c->position[0], c->position[1], c->position[2]};
    dvec3 aside = dvec3_add(dvec3_scale(dvec3_from_floats(c->right), (2 * x + 1.0) / WIDTH - 1),
                            dvec3_scale(dvec3_from_floats(c->down), (2 * y + 1.0) / HEIGHT - 1));
    dvec3 direction = dvec3_add(dvec3_from_floats(c->forward), aside);
    hit h = trace(eye, direction);
    expected e = {.face = h.object * 8 + (uint32_t)(3 + dvec3_dot(h.normal, (dvec3){1, 2, 3}))};
    dvec3 point = dvec3_add(eye, dvec3_scale(direction, h.distance));
    double sum[3] = {AMBIENT, AMBIENT, AMBIENT};
    bool is_white = h.object == SKY;
    for (uint32_t i = 0; h.object != SKY && i < (is_shaded ? LIGHT_COUNT : 1); i++) {
        double share = receive(&courtyard.lights[i], point, h.normal);
        e.hidden |= (uint32_t)(share < 0) << i;
        is_white = share > 0;
        for (int k = 0; k < 3; k++)
            sum[k] += fmax(share, 0) * courtyard.lights[i].color[k];
    }
    for (int k = 0; k < 3; k++) {
        double albedo = h.object == SKY ? 0 : courtyard.objects[h.object].color[k];
        e.color[k] = 255 * (is_shaded ? encode_srgb(albedo * sum[k]) : is_white);
    }
    return e;
}

static bool is_judged(const expected *e) {
    for (int i = 0; i < 9; i++) {
        const expected *beside = e + (i / 3 - 1) * WIDTH + i % 3 - 1;
        if (beside->face != e->face || beside->hidden != e->hidden)
            return false;
    }
    return e->face / 8 != BALL;
}

int main(int argc, char **argv) {
    static uint8_t got[HEIGHT * WIDTH][3];
    static expected wanted[HEIGHT * WIDTH];
    if (argc != 3 || !read_picture(argv[2], HEADER, *got, sizeof got)) {
        fputs("usage: judge minimal|deferred FILE, which is a PPM of 640 x 360\n", stderr);
        return 2;
    }
    bool is_shaded = strcmp(argv[1], "deferred") == 0;
    scene_build(&courtyard);
    scene_move_ball(&courtyard, is_shaded ? LAST_FRAME : 0);
    camera c = scene_camera(WIDTH, HEIGHT);
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        wanted[i] = expect(&c, i % WIDTH, i / WIDTH, is_shaded);

    uint32_t judged = 0, wrong = 0, shadows = 0;
    for (int i = WIDTH; i < (HEIGHT - 1) * WIDTH; i++) {
        if (i % WIDTH == 0 || i % WIDTH == WIDTH - 1 || !is_judged(&wanted[i]))
            continue;
        double error = 0;
        for (int k = 0; k < 3; k++)
            error = fmax(error, fabs(got[i][k] - wanted[i].color[k]));
        judged++;
        wrong += error > TOLERANCE;
        shadows |= wanted[i].hidden;
    }
    printf("%s: %u of %u judged pixels are wrong\n", argv[1], wrong, judged);
    bool has_every_shadow = shadows == (is_shaded ? (1u << LIGHT_COUNT) - 1 : 1);
    return wrong == 0 && has_every_shadow ? 0 : 1;
}
