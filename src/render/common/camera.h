// A frame's camera, for the library and for the renderer's shaders.
#ifndef GNOMON_RENDER_CAMERA_H
#define GNOMON_RENDER_CAMERA_H

#include "gpu/gpu.h"
#include "render/renderer.h"
#include "shading/records.h"

static inline dvec3 camera_eye(const render_frame *frame) {
    return affine_column(&frame->world_from_camera, 3);
}

static inline dvec3 camera_forward(const render_frame *frame) {
    return dvec3_normalize(dvec3_scale(affine_column(&frame->world_from_camera, 2), -1));
}

typedef struct depth_span {
    double near, far;
} depth_span;

// The distances between the camera's planes that a box takes up, never an empty span. In perspective, what is
// very near beside the far end is left out.
depth_span camera_depths(const render_frame *frame, dbox box);

// Fits the camera to the picture. Depth is reversed and ends at the far plane, or in an orthographic view
// just past `scene_bounds` if that is nearer.
gn_result camera_describe(const gpu *g, const render_frame *frame, const render_setup *setup,
                          dbox scene_bounds, camera_record *record, gn_camera *camera);

#endif
