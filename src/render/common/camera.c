#include "render/common/camera.h"

#include "base/anchor.h"

#define DEEPEST_SPAN 256 // its far end over its near end

static double farthest_along(dbox box, dvec3 from, dvec3 direction) {
    if (dbox_is_empty(box))
        return -INFINITY;
    dvec3 corner = {direction.x > 0 ? box.hi.x : box.lo.x, direction.y > 0 ? box.hi.y : box.lo.y,
                    direction.z > 0 ? box.hi.z : box.lo.z};
    return dvec3_dot(dvec3_sub(corner, from), direction);
}

static double far_plane(const scene_camera *lens) {
    return lens->far > 0 ? lens->far : INFINITY;
}

depth_span camera_depths(const render_frame *frame, dbox box) {
    const scene_camera *lens = &frame->camera;
    dvec3 eye = camera_eye(frame), forward = camera_forward(frame);
    double far = fmax(fmin(farthest_along(box, eye, forward), far_plane(lens)), lens->near);
    double near = fmin(fmax(-farthest_along(box, eye, dvec3_scale(forward, -1)), lens->near), far);
    if (lens->orthographic)
        return (depth_span){near, fmax(far, near + lens->half_height / DEEPEST_SPAN)};
    return (depth_span){fmax(near, far / DEEPEST_SPAN), fmax(far, 1.01 * near)};
}

// Clip z, as a linear function of the distance along the camera's axis.
typedef struct depth_line {
    double intercept, slope;
} depth_line;

// Depth is spread evenly, so it ends just past the scene where the far plane lies beyond that. That range is
// a power of two, so that it does not follow the last bits of the bounds.
static depth_line orthographic_depth(const scene_camera *lens, double scene_end) {
    double reach = fmax(lens->half_height, scene_end - lens->near);
    double slope = -1 / fmin(exp2(ceil(log2(1.1 * reach))), far_plane(lens) - lens->near);
    return (depth_line){1 - slope * lens->near, slope};
}

// Reversed floating-point depth is as precise with any far plane as with none.
static depth_line perspective_depth(const scene_camera *lens) {
    double slope = lens->far > 0 ? -lens->near / (lens->far - lens->near) : 0;
    return (depth_line){lens->near * (1 - slope), slope};
}

static void set_row(gn_camera *camera, int row, dvec3 direction, double scale, double constant) {
    const double values[4] = {direction.x * scale, direction.y * scale, direction.z * scale, constant};
    for (int column = 0; column < 4; column++)
        camera->clip_from_relative[4 * column + row] = (float)values[column];
}

gn_result camera_describe(const gpu *g, const render_frame *frame, const render_setup *setup,
                          dbox scene_bounds, camera_record *record, gn_camera *camera) {
    const scene_camera fitted = scene_camera_fitted(frame->camera, (double)setup->width / setup->height);
    const scene_camera *lens = &fitted;
    dvec3 eye = camera_eye(frame), forward = camera_forward(frame);
    dvec3 right = dvec3_normalize(dvec3_cross(forward, affine_column(&frame->world_from_camera, 1)));
    dvec3 down = dvec3_cross(forward, right);
    double half_height = lens->orthographic ? lens->half_height : tan(lens->vertical_fov / 2);
    REQUIRE(g, dvec3_is_finite(eye) && dvec3_length(down) > 0.5, "the camera has no place or no direction");
    REQUIRE(g, half_height > 0 && isfinite(half_height), "the camera's view has no height");
    REQUIRE(g, lens->orthographic || lens->near > 0, "the camera's near plane is not in front of it");
    REQUIRE(g, far_plane(lens) > lens->near, "the camera's far plane is not beyond its near plane");

    depth_line depth = lens->orthographic
                           ? orthographic_depth(lens, farthest_along(scene_bounds, eye, forward))
                           : perspective_depth(lens);
    *record = (camera_record){
        .anchor = anchor_near(eye),
        .right = vec3_rounded(right),
        .down = vec3_rounded(down),
        .forward = vec3_rounded(forward),
        .pixel_size = (float)(2 * half_height / setup->height),
        .size = {setup->width, setup->height},
        .depth = {(float)depth.intercept, (float)(lens->orthographic ? depth.slope : fabs(depth.slope))}};
    record->offset = vec3_rounded(dvec3_sub(eye, anchor_position(record->anchor)));

    *camera = gn_default_camera();
    camera->reversed_depth = true;
    memcpy(camera->position, &eye, sizeof camera->position);
    set_row(camera, 0, right, setup->height / (half_height * setup->width), 0);
    set_row(camera, 1, down, 1 / half_height, 0);
    set_row(camera, 2, forward, depth.slope, depth.intercept);
    set_row(camera, 3, forward, !lens->orthographic, lens->orthographic);
    return GN_SUCCESS;
}
