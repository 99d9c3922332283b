#include "render/common/camera.h"

#include "base/anchor.h"
#include "render/common/rectangle.h"

#define DEEPEST_SPAN 256 // This is the greatest ratio of a span's far end to its near end.

static double farthest_along(dbox box, dvec3 from, dvec3 direction) {
    if (dbox_is_empty(box))
        return -INFINITY;
    return dvec3_dot(dvec3_sub(dbox_corner_toward(box, direction), from), direction);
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

// Orthographic depth is linear, so it is made to end just past the scene if the far plane lies beyond that.
// The range is a power of two, so that it does not depend on the last bits of the bounds.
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

static void set_row(fitted_camera *camera, int row, dvec3 direction, double scale, double constant) {
    const double values[4] = {direction.x * scale, direction.y * scale, direction.z * scale, constant};
    for (int column = 0; column < 4; column++)
        camera->clip_from_relative[4 * column + row] = (float)values[column];
}

static view_window window_of(const render_frame *frame, uvec2 size) {
    return scene_camera_window(&frame->camera, (double)size.x / size.y);
}

bool camera_check(const render_frame *frame, uvec2 size, failure *why) {
    const scene_camera *lens = &frame->camera;
    double half_height = window_of(frame, camera_whole_size(frame, size)).half[1];
    if (!(dvec3_is_finite(camera_eye(frame)) && dvec3_length(camera_right(frame)) > 0.5))
        return FAIL(why, "the camera has no place or no direction");
    if (!(half_height > 0 && isfinite(half_height)))
        return FAIL(why, "the camera's view has no height");
    if (!(lens->orthographic || lens->near > 0))
        return FAIL(why, "the camera's near plane is not in front of it");
    return far_plane(lens) > lens->near || FAIL(why, "the camera's far plane is not beyond its near plane");
}

// Returns where the axis meets a crop of `size` pixels, which may be the whole picture.
static vec2 principal_point_of(const render_frame *frame, uvec2 size, view_window window) {
    uvec2 whole = camera_whole_size(frame, size), corner = frame->crop_corner;
    return (vec2){(float)(whole.x * (1 - window.centre[0] / window.half[0]) / 2 - corner.x),
                  (float)(whole.y * (1 - window.centre[1] / window.half[1]) / 2 - corner.y)};
}

fitted_camera camera_fit(const render_frame *frame, uvec2 size, dbox scene_bounds) {
    uvec2 whole = camera_whole_size(frame, size);
    const scene_camera lens = scene_camera_fitted(frame->camera, (double)whole.x / whole.y);
    dvec3 eye = camera_eye(frame), forward = camera_forward(frame), right = camera_right(frame);
    dvec3 down = dvec3_cross(forward, right);
    view_window window = window_of(frame, whole);
    const double pixel[] = {2 * window.half[0] / whole.x, 2 * window.half[1] / whole.y};
    vec2 axis = principal_point_of(frame, size, window);
    depth_line depth = lens.orthographic
                           ? orthographic_depth(&lens, farthest_along(scene_bounds, eye, forward))
                           : perspective_depth(&lens);
    ivec3 anchor = anchor_near(eye);
    fitted_camera camera = {
        .record = {.anchor = anchor,
                   .offset = vec3_rounded(dvec3_sub(eye, anchor_position(anchor))),
                   .right = vec3_rounded(right),
                   .down = vec3_rounded(down),
                   .forward = vec3_rounded(forward),
                   .pixel_sides = {(float)pixel[0], (float)(lens.orthographic ? -pixel[1] : pixel[1])},
                   .principal_point = axis,
                   .size = pack_pixel(size)},
        .depth = {(float)depth.intercept, (float)fabs(depth.slope)},
        .eye = eye};
    const dvec3 sides[] = {right, down};
    const double shifts[] = {(size.x / 2.0 - axis.x) * pixel[0], (size.y / 2.0 - axis.y) * pixel[1]};
    const double scales[] = {2 / (pixel[0] * size.x), 2 / (pixel[1] * size.y)};
    for (int row = 0; row < 2; row++)
        set_row(&camera, row,
                dvec3_sub(sides[row], dvec3_scale(forward, lens.orthographic ? 0 : shifts[row])), scales[row],
                lens.orthographic ? -shifts[row] * scales[row] : 0);
    set_row(&camera, 2, forward, depth.slope, depth.intercept);
    set_row(&camera, 3, forward, !lens.orthographic, lens.orthographic);
    return camera;
}
