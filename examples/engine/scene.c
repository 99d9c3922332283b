#include "scene.h"

#include <math.h>

#define TURN 6.283185307179586

// The corners are counter-clockwise as seen from the front.
static void add_triangle(mesh *m, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = &m->indices[3 * m->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static void build_box(mesh *m) {
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2, first = m->vertex_count;
        float side = face % 2 ? -1.0f : 1.0f;
        for (uint32_t corner = 0; corner < 4; corner++) {
            vertex *v = &m->vertices[m->vertex_count++];
            v->position[axis] = v->normal[axis] = side;
            v->position[(axis + 1) % 3] = corner % 2 ? side : -side;
            v->position[(axis + 2) % 3] = corner / 2 ? 1.0f : -1.0f;
        }
        add_triangle(m, first, first + 1, first + 3);
        add_triangle(m, first, first + 3, first + 2);
    }
}

static void build_ball(mesh *m) {
    for (uint32_t ring = 0; ring <= BALL_RINGS; ring++) {
        double down = TURN / 2 * ring / BALL_RINGS, radius = ring % BALL_RINGS ? sin(down) : 0;
        for (uint32_t segment = 0; segment < BALL_SEGMENTS; segment++) {
            double around = TURN * segment / BALL_SEGMENTS;
            float x = (float)(radius * cos(around)), y = (float)cos(down), z = (float)(radius * sin(around));
            uint32_t here = m->vertex_count++, next = here - segment + (segment + 1) % BALL_SEGMENTS;
            m->vertices[here] = (vertex){{x, y, z}, {x, y, z}};
            if (ring > 0 && ring < BALL_RINGS) {
                add_triangle(m, here, next - BALL_SEGMENTS, next);
                add_triangle(m, here, next, here + BALL_SEGMENTS);
            }
        }
    }
}

static float hue(double angle) {
    return (float)(0.5 + 0.45 * cos(angle));
}

void scene_build(scene *s) {
    *s = (scene){
        .objects =
            {[FLOOR] = {SHAPE_BOX, {{14, 0, 0, 0}, {0, 0.5, 0, -0.5}, {0, 0, 14, 0}}, {0.8f, 0.8f, 0.8f}},
             [BALL] = {SHAPE_BALL, {{0.8, 0, 0, 0}, {0, 0.8, 0, 1}, {0, 0, 0.8, 0}}, {0.9f, 0.5f, 0.2f}}},
        .lights = {[SUN] = {{0.64f, -0.6f, 0.48f}, 0, {0.1f, 0.09f, 0.08f}}}};
    build_box(&s->meshes[SHAPE_BOX]);
    build_ball(&s->meshes[SHAPE_BALL]);
    for (uint32_t i = 0; i < PILLARS; i++) {
        double angle = TURN * i / PILLARS, gap = angle + TURN / 2 / PILLARS;
        s->objects[BALL + 1 + i] =
            (object){SHAPE_BOX,
                     {{0.2, 0, 0, 4 * cos(angle)}, {0, 0.9, 0, 0.9}, {0, 0, 0.2, 4 * sin(angle)}},
                     {0.7f, 0.7f, 0.7f}};
        s->lights[SUN + 1 + i] = (light){{(float)(3 * cos(gap)), 1.3f, (float)(3 * sin(gap))},
                                         9,
                                         {hue(gap), hue(gap + TURN / 3), hue(gap - TURN / 3)}};
    }
    scene_move_ball(s, 0);
}

void scene_move_ball(scene *s, uint32_t frame) {
    s->objects[BALL].world_from_object[0][3] = -1.2 * cos(0.4 * frame);
    s->objects[BALL].world_from_object[2][3] = -1.2 * sin(0.4 * frame);
}

camera camera_aim(const double position[3], const float forward[3], uint32_t width, uint32_t height) {
    const float half_height = 0.4f, half_width = half_height * (float)width / (float)height;
    float level = hypotf(forward[0], forward[2]), length = hypotf(level, forward[1]);
    float x = forward[0] / level, z = forward[2] / level, sine = forward[1] / length, cosine = level / length;
    camera c = {.position = {position[0], position[1], position[2]},
                .right = {-z * half_width, 0, x * half_width},
                .down = {x * sine * half_height, -cosine * half_height, z * sine * half_height},
                .forward = {x * cosine, sine, z * cosine},
                .near = 0.1f};
    for (int i = 0; i < 3; i++) {
        c.clip_from_relative[4 * i] = c.right[i] / (half_width * half_width);
        c.clip_from_relative[4 * i + 1] = c.down[i] / (half_height * half_height);
        c.clip_from_relative[4 * i + 3] = c.forward[i];
    }
    c.clip_from_relative[14] = c.near;
    return c;
}

camera scene_camera(uint32_t width, uint32_t height) {
    return camera_aim((const double[]){0, 7.5, 10.5}, (const float[]){0, -0.6f, -0.8f}, width, height);
}
