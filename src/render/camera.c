#include "render/camera.h"

#include "base/anchor.h"

// A power of two, so that it does not follow the last bits of the bounds.
static double depth_range(const render_frame *frame, dbox bounds, dvec3 eye, dvec3 forward) {
    double reach = frame->camera.half_height;
    if (!dbox_is_empty(bounds)) {
        dvec3 farthest = {forward.x > 0 ? bounds.hi.x : bounds.lo.x,
                          forward.y > 0 ? bounds.hi.y : bounds.lo.y,
                          forward.z > 0 ? bounds.hi.z : bounds.lo.z};
        reach = fmax(reach, dvec3_dot(dvec3_sub(farthest, eye), forward) - frame->camera.near);
    }
    return exp2(ceil(log2(1.1 * reach)));
}

static void set_row(gn_camera *camera, int row, dvec3 direction, double scale, double constant) {
    const double values[4] = {direction.x * scale, direction.y * scale, direction.z * scale, constant};
    for (int column = 0; column < 4; column++)
        camera->clip_from_relative[4 * column + row] = (float)values[column];
}

gn_result camera_describe(const gpu *g, const render_frame *frame, const render_setup *setup,
                          dbox scene_bounds, camera_record *record, gn_camera *camera) {
    const scene_camera *lens = &frame->camera;
    dvec3 eye = affine_column(&frame->world_from_camera, 3);
    dvec3 forward = dvec3_normalize(dvec3_scale(affine_column(&frame->world_from_camera, 2), -1));
    dvec3 right = dvec3_normalize(dvec3_cross(forward, affine_column(&frame->world_from_camera, 1)));
    dvec3 down = dvec3_cross(forward, right);
    double half_height = lens->orthographic ? lens->half_height : tan(lens->vertical_fov / 2);
    REQUIRE(g, dvec3_is_finite(eye) && dvec3_length(down) > 0.5, "the camera has no place or no direction");
    REQUIRE(g, half_height > 0 && isfinite(half_height), "the camera's view has no height");
    REQUIRE(g, lens->orthographic || lens->near > 0, "the camera's near plane is not in front of it");

    double slope = lens->orthographic ? -1 / depth_range(frame, scene_bounds, eye, forward) : 0;
    double intercept = lens->orthographic ? 1 - slope * lens->near : lens->near;
    *record = (camera_record){.anchor = anchor_near(eye),
                              .right = vec3_rounded(right),
                              .down = vec3_rounded(down),
                              .forward = vec3_rounded(forward),
                              .pixel_size = (float)(2 * half_height / setup->height),
                              .size = {setup->width, setup->height},
                              .depth = {(float)intercept, (float)slope}};
    record->offset = vec3_rounded(dvec3_sub(eye, anchor_position(record->anchor)));

    *camera = gn_default_camera();
    camera->reversed_depth = true;
    memcpy(camera->position, &eye, sizeof camera->position);
    set_row(camera, 0, right, setup->height / (half_height * setup->width), 0);
    set_row(camera, 1, down, 1 / half_height, 0);
    set_row(camera, 2, forward, slope, intercept);
    set_row(camera, 3, forward, !lens->orthographic, lens->orthographic);
    return GN_SUCCESS;
}
