// Perspective and orthographic cameras.
#ifndef GNOMON_GLTF_CAMERA_H
#define GNOMON_GLTF_CAMERA_H

#include "gltf/node.h"

// Adds a camera for each shown node that has one.
void read_cameras(reader *r, const node_link *links);

#endif
