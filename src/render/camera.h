// A frame's camera, for the library and for the renderer's shaders.
#ifndef GNOMON_RENDER_CAMERA_H
#define GNOMON_RENDER_CAMERA_H

#include "gpu/gpu.h"
#include "render/records.h"
#include "render/renderer.h"

// Depth is reversed. In perspective it has no end; an orthographic view's ends past `scene_bounds`.
gn_result camera_describe(const gpu *g, const render_frame *frame, const render_setup *setup,
                          dbox scene_bounds, camera_record *record, gn_camera *camera);

#endif
