#include "support/sight.h"

#define ORTHOGRAPHIC_DEPTH 1024.0

sight sight_of(const scene *s, uint32_t width, uint32_t height, uint32_t samples) {
    sight v = {width, height, samples, s->cameras[0], s->nodes[s->cameras[0].node].world_from_node};
    const affine *scaled = &v.world_from_camera;
    v.world_from_camera = affine_from_columns(
        dvec3_normalize(affine_column(scaled, 0)), dvec3_normalize(affine_column(scaled, 1)),
        dvec3_normalize(affine_column(scaled, 2)), affine_column(scaled, 3));
    return v;
}

dvec3 sight_eye(const sight *v) {
    return affine_column(&v->world_from_camera, 3);
}

size_t sight_sample_count(const sight *v) {
    return (size_t)v->width * v->height * v->samples;
}

static double half_height(const sight *v) {
    return v->lens.orthographic ? v->lens.half_height : tan(v->lens.vertical_fov / 2);
}

sight_ray sight_ray_at(const sight *v, double x, double y) {
    double pixel = 2 * half_height(v) / v->height;
    dvec3 across = affine_direction(&v->world_from_camera,
                                    (dvec3){(x - v->width / 2.0) * pixel, (v->height / 2.0 - y) * pixel, 0});
    dvec3 forward = affine_direction(&v->world_from_camera, (dvec3){0, 0, -1});
    return v->lens.orthographic ? (sight_ray){across, forward}
                                : (sight_ray){{0, 0, 0}, dvec3_add(forward, across)};
}

sight_ray sight_sample_ray(const sight *v, size_t sample, double dx, double dy) {
    static const double centre[2] = {0.5, 0.5};
    static const double standard[4][2] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    const double *place = v->samples == 4 ? standard[sample % 4] : centre;
    size_t x = sample / v->samples % v->width, y = sample / v->samples / v->width;
    return sight_ray_at(v, (double)x + place[0] + dx, (double)y + place[1] + dy);
}

// Gives the rows of the projection, as they apply to (x, y, z, 1) in the camera's frame.
static void project(const sight *v, double rows[4][4]) {
    rows[0][0] = v->height / (half_height(v) * v->width);
    rows[1][1] = -1 / half_height(v);
    if (v->lens.orthographic) {
        rows[2][2] = 1 / ORTHOGRAPHIC_DEPTH;
        rows[2][3] = 1 + v->lens.near / ORTHOGRAPHIC_DEPTH;
        rows[3][3] = 1;
    } else {
        rows[2][3] = v->lens.near;
        rows[3][2] = -1;
    }
}

gn_camera sight_camera(const sight *v) {
    double rows[4][4] = {{0}};
    project(v, rows);
    gn_camera camera = gn_default_camera();
    camera.reversed_depth = true;
    for (int i = 0; i < 3; i++)
        camera.position[i] = v->world_from_camera.m[i][3];
    for (int i = 0; i < 4; i++) {
        dvec3 row = affine_direction(&v->world_from_camera, (dvec3){rows[i][0], rows[i][1], rows[i][2]});
        camera.clip_from_relative[i] = (float)row.x;
        camera.clip_from_relative[4 + i] = (float)row.y;
        camera.clip_from_relative[8 + i] = (float)row.z;
        camera.clip_from_relative[12 + i] = (float)rows[i][3];
    }
    return camera;
}

double sight_stored_depth(const sight *v, double depth) {
    return v->lens.orthographic ? 1 - (depth - v->lens.near) / ORTHOGRAPHIC_DEPTH : v->lens.near / depth;
}
