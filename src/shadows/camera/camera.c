#include "shadows/camera/camera.h"

#include "world/world.h"

#define BEAM_PIXELS 48 // A packet's beam is worth splitting once its half width is this many pixels.

// One row of the projection is a linear function of a position.
typedef struct clip_row {
    dvec3 slope;
    double constant;
} clip_row;

static clip_row row_of(const gn_camera *camera, int row, double scale) {
    const float *m = camera->clip_from_relative + row;
    return (clip_row){dvec3_scale((dvec3){m[0], m[4], m[8]}, scale), m[12] * scale};
}

static void set_row(affine *a, int index, clip_row row) {
    const double values[4] = {row.slope.x, row.slope.y, row.slope.z, row.constant};
    memcpy(a->m[index], values, sizeof values);
}

static gn_result check_camera(const gpu *g, const gn_camera *c) {
    REQUIRE(g, are_coordinates(c->position), "camera.position is not finite, or is beyond 1e18");
    for (int i = 0; i < 16; i++)
        REQUIRE(g, isfinite(c->clip_from_relative[i]), "camera.clip_from_relative[%d] is not finite", i);
    return GN_SUCCESS;
}

gn_result gn_read_camera(const gpu *g, const gn_camera *camera, uint32_t width, uint32_t height,
                         ray_camera *record, dvec3 *eye) {
    gn_camera c = gn_default_camera();
    TRY(GPU_READ_DESC(g, &c, camera));
    TRY(check_camera(g, &c));
    clip_row w = row_of(&c, 3, 1);
    bool is_orthographic = dvec3_length(w.slope) == 0;
    double scale = 1 / (is_orthographic ? w.constant : dvec3_length(w.slope));
    double near_depth = c.reversed_depth ? 1 : 0, toward_far = c.reversed_depth ? -1 : 1;
    clip_row depth = row_of(&c, 2, scale), along = row_of(&c, 3, scale);
    double beta = toward_far * dvec3_length(depth.slope);
    if (is_orthographic)
        along = (clip_row){dvec3_scale(depth.slope, 1 / beta), (depth.constant - near_depth) / beta};

    // This gives a place in pixels (times t, in perspective) and t. Its inverse holds the eye and the rays'
    // axes.
    affine view_from_relative;
    set_row(&view_from_relative, 0, row_of(&c, 0, scale * width / 2));
    set_row(&view_from_relative, 1, row_of(&c, 1, scale * height / 2));
    set_row(&view_from_relative, 2, along);
    affine axes = affine_inverse(&view_from_relative);
    REQUIRE(g, affine_is_finite(&axes), "camera.clip_from_relative cannot be inverted");
    dvec3 dx = affine_column(&axes, 0), dy = affine_column(&axes, 1), forward = affine_column(&axes, 2);
    dvec3 apex = affine_column(&axes, 3);
    if (!is_orthographic)
        beta = dvec3_dot(depth.slope, apex) + depth.constant;
    REQUIRE(g, is_orthographic || beta * toward_far < 0,
            "camera.reversed_depth does not agree with camera.clip_from_relative");

    double pixel_size = fmax(dvec3_length(dx), dvec3_length(dy));
    double reach = is_orthographic ? pixel_size * max_u32(width, height) : 0;
    dvec3 alpha = {dvec3_dot(depth.slope, dx), dvec3_dot(depth.slope, dy), dvec3_dot(depth.slope, forward)};
    double tilt = (fabs(alpha.x) * width + fabs(alpha.y) * height) / fabs(2 * beta);
    *record = (ray_camera){
        .is_orthographic = is_orthographic,
        .dx = vec3_rounded(dx),
        .dy = vec3_rounded(dy),
        .forward = vec3_rounded(forward),
        .near_depth = (float)near_depth,
        .far_depth = (float)(1 - near_depth),
        .alpha = vec3_rounded(alpha),
        .beta = (float)beta,
        .pixel_size = (float)pixel_size,
        .centre = {(float)width / 2, (float)height / 2},
        .reach = (float)reach,
        .handedness = dvec3_dot(dvec3_cross(dx, dy), forward) < 0 ? -1 : 1,
        .least_near_closeness = is_orthographic ? 0 : (float)((near_depth - alpha.z) / beta - tilt),
        .spread = (float)fmin(MAX_SPREAD, BEAM_PIXELS * pixel_size / (is_orthographic ? reach : 1))};
    affine_to_rows(&view_from_relative, affine_column(&view_from_relative, 3), record->rows);
    *eye = dvec3_add(dvec3_from_doubles(c.position), apex);
    return GN_SUCCESS;
}
