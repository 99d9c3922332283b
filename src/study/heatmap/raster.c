#include "study/heatmap/raster.h"

#include "study/sensors/grid/polygon.h"

raster raster_of(scene_camera lens, affine world_from_camera, uint32_t width, uint32_t height) {
    raster r = {width, height, scene_camera_fitted(lens, (double)width / height),
                .eye = affine_column(&world_from_camera, 3)};
    r.forward = dvec3_scale(dvec3_normalize(affine_column(&world_from_camera, 2)), -1);
    r.right = dvec3_normalize(dvec3_cross(r.forward, affine_column(&world_from_camera, 1)));
    r.down = dvec3_cross(r.forward, r.right);
    view_window window = scene_camera_window(&lens, (double)width / height);
    const double size[] = {width, height};
    for (int i = 0; i < 2; i++) {
        r.pitch[i] = 2 * window.half[i] / size[i];
        r.axis[i] = (size[i] - 1) / 2 - window.centre[i] / r.pitch[i];
    }
    return r;
}

static dvec3 on_camera_axes(const raster *r, dvec3 v) {
    return (dvec3){dvec3_dot(v, r->right), dvec3_dot(v, r->down), dvec3_dot(v, r->forward)};
}

static dvec3 between(dvec3 from, dvec3 to, double share) {
    return dvec3_add(from, dvec3_scale(dvec3_sub(to, from), share));
}

// Pixels have their centres at whole numbers. Z is the depth, or in perspective its inverse, either of which
// is linear across the picture.
static dvec3 projected(const raster *r, dvec3 p) {
    double z = r->lens.orthographic ? p.z : 1 / p.z, scale = r->lens.orthographic ? 1 : z;
    return (dvec3){p.x * (scale / r->pitch[0]) + r->axis[0], p.y * (scale / r->pitch[1]) + r->axis[1], z};
}

// Projects what lies beyond the near plane, and returns its count of corners.
static uint32_t project(const raster *r, const dvec3 *corners, uint32_t count, dvec3 *outline) {
    uint32_t kept = 0;
    double near = r->lens.near;
    dvec3 last = on_camera_axes(r, dvec3_sub(corners[count - 1], r->eye));
    for (uint32_t i = 0; i < count; i++) {
        dvec3 p = on_camera_axes(r, dvec3_sub(corners[i], r->eye));
        if ((p.z < near) != (last.z < near)) {
            dvec3 in = p.z < near ? last : p, out = p.z < near ? p : last;
            outline[kept++] = projected(r, between(out, in, (near - out.z) / (in.z - out.z)));
        }
        if (p.z >= near)
            outline[kept++] = projected(r, p);
        last = p;
    }
    return kept;
}

// An edge is always followed from its top, so the two polygons that share it find the same point.
static void cross_row(const dvec3 *outline, uint32_t count, double row, dvec3 *left, dvec3 *right) {
    *left = (dvec3){.x = INFINITY};
    *right = (dvec3){.x = -INFINITY};
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        bool descends = outline[last].y < outline[i].y;
        dvec3 top = outline[descends ? last : i], bottom = outline[descends ? i : last];
        if (row < top.y || row >= bottom.y)
            continue;
        dvec3 p = between(top, bottom, (row - top.y) / (bottom.y - top.y));
        *left = p.x < left->x ? p : *left;
        *right = p.x > right->x ? p : *right;
    }
}

static uint32_t first_pixel_from(double at, uint32_t count) {
    return (uint32_t)ceil(lesser(greater(at, 0), count));
}

void raster_scan(const raster *r, const dvec3 *corners, uint32_t count, dvec3 normal, fragment_taker take,
                 void *user) {
    dvec3 outline[2 * MOST_CORNERS];
    count = project(r, corners, count, outline);
    double top = INFINITY, bottom = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        top = lesser(top, outline[i].y);
        bottom = greater(bottom, outline[i].y);
    }
    normal = on_camera_axes(r, normal);
    double spread = !r->lens.orthographic;
    for (uint32_t y = first_pixel_from(top, r->height); y < first_pixel_from(bottom, r->height); y++) {
        dvec3 left, right;
        cross_row(outline, count, y, &left, &right);
        uint32_t end = first_pixel_from(right.x, r->width);
        for (uint32_t x = first_pixel_from(left.x, r->width); x < end; x++) {
            double z = between(left, right, (x - left.x) / (right.x - left.x)).z;
            dvec3 ray = {(x - r->axis[0]) * r->pitch[0] * spread, (y - r->axis[1]) * r->pitch[1] * spread, 1};
            fragment f = {(size_t)y * r->width + x, r->lens.orthographic ? z : 1 / z, dvec3_dot(normal, ray)};
            if (r->lens.far == 0 || f.depth <= r->lens.far)
                take(user, f);
        }
    }
}
