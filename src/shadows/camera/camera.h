// Turns a host's projection, of whatever convention, into rays.
#ifndef GNOMON_SHADOWS_CAMERA_CAMERA_H
#define GNOMON_SHADOWS_CAMERA_CAMERA_H

#include "shadows/frame.h"

#include "gpu/gpu.h"

// Fills all of `record` but its eye, which it gives as a position in the world.
gn_result gn_read_camera(const gpu *g, const gn_camera *camera, uint32_t width, uint32_t height,
                         ray_camera *record, dvec3 *eye);

#endif
