// Fits a frame's camera to a picture.
#ifndef GNOMON_RENDER_CAMERA_H
#define GNOMON_RENDER_CAMERA_H

#include "render/renderer.h"
#include "shading/records.h"

static inline dvec3 camera_eye(const render_frame *frame) {
    return affine_column(&frame->world_from_camera, 3);
}

static inline dvec3 camera_forward(const render_frame *frame) {
    return dvec3_normalize(dvec3_scale(affine_column(&frame->world_from_camera, 2), -1));
}

static inline dvec3 camera_right(const render_frame *frame) {
    return dvec3_normalize(dvec3_cross(camera_forward(frame), affine_column(&frame->world_from_camera, 1)));
}

// Returns the size of the picture that the camera is fitted to, for a renderer of this size.
static inline uvec2 camera_whole_size(const render_frame *frame, uvec2 size) {
    return frame->whole_size.x > 0 ? frame->whole_size : size;
}

// A range of distances along the camera's axis.
typedef struct depth_span {
    double near, far;
} depth_span;

// Returns the depths between the camera's planes that a box takes up. The span is never empty. In
// perspective, it leaves out what is very near compared with its far end.
depth_span camera_depths(const render_frame *frame, dbox box);

typedef struct fitted_camera {
    camera_record record;
    vec2 depth; // Clip z is x - y * distance.
    dvec3 eye;
    float clip_from_relative[16]; // It is column-major, and maps positions less `eye` to Vulkan's clip space.
} fitted_camera;

// Fails for a camera that has no valid projection onto a picture of `size` pixels.
bool camera_check(const render_frame *frame, uvec2 size, failure *why);

// The camera must pass camera_check. Depth is reversed, and ends at the far plane. In an orthographic view,
// it ends just past `scene_bounds` if that is nearer.
fitted_camera camera_fit(const render_frame *frame, uvec2 size, dbox scene_bounds);

#endif
