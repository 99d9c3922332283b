#include "habits.h"

#define ORTHOGRAPHIC_FAR 64

const char *feed_name(feed f) {
    return (const char *[]){"visibility", "surface-normals",     "depth-and-normal",
                            "depth",      "positions-and-depth", "positions-and-flag"}[f];
}

VkFormat habits_depth_format(const habits *h) {
    return h->depth_format ? h->depth_format : VK_FORMAT_D32_SFLOAT;
}

affine habits_input_frame(const habits *h, const sight *v) {
    return h->input_frame ? *h->input_frame
                          : affine_from_trs(sight_eye(v), (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
}

// Clip space's z is slope * distance + intercept.
typedef struct depth_line {
    double slope, intercept;
} depth_line;

static depth_line line_of(const habits *h, const sight *v) {
    bool is_flat = v->lens.orthographic;
    double near = v->lens.near, far = h->far > 0 ? h->far : is_flat ? ORTHOGRAPHIC_FAR : INFINITY;
    double slope = is_flat ? 1 / (far - near) : 1 / (1 - near / far);
    if (h->forward_depth)
        return (depth_line){slope, -slope * near};
    return (depth_line){!is_flat - slope, is_flat + slope * near};
}

double habits_depth(const habits *h, const sight *v, double distance, double *slope) {
    depth_line z = line_of(h, v);
    *slope = v->lens.orthographic ? z.slope : -z.intercept / (distance * distance);
    return (z.slope * distance + z.intercept) / (v->lens.orthographic ? 1 : distance);
}

gn_camera habits_camera(const habits *h, const sight *v) {
    gn_camera camera = sight_camera(v);
    camera.reversed_depth = !h->forward_depth;
    depth_line z = line_of(h, v);
    dvec3 back = affine_column(&v->world_from_camera, 2);
    const double distance[4] = {-back.x, -back.y, -back.z, 0};
    double moved[4] = {0};
    for (int column = 0; column < 4; column++) {
        float *m = camera.clip_from_relative + 4 * column;
        const double clip[4] = {m[0] + m[3] * 2 * h->jitter[0] / v->width,
                                (h->y == Y_UP ? -m[1] : m[1]) + m[3] * 2 * h->jitter[1] / v->height,
                                column < 3 ? z.slope * distance[column] : z.intercept, m[3]};
        for (int row = 0; row < 4; row++) {
            m[row] = (float)(column < 3 ? clip[row] : clip[row] - moved[row]);
            moved[row] += h->folds_position && column < 3 ? clip[row] * camera.position[column] : 0;
        }
    }
    if (h->folds_position)
        memset(camera.position, 0, sizeof camera.position);
    return camera;
}

sight_ray habits_ray(const habits *h, const sight *v, size_t sample) {
    sight_ray ray = sight_sample_ray(v, sample, -h->jitter[0], -h->jitter[1]);
    if (h->y == Y_UP) {
        dvec3 up = affine_column(&v->world_from_camera, 1);
        ray.origin = dvec3_sub(ray.origin, dvec3_scale(up, 2 * dvec3_dot(up, ray.origin)));
        ray.direction = dvec3_sub(ray.direction, dvec3_scale(up, 2 * dvec3_dot(up, ray.direction)));
    }
    return ray;
}
