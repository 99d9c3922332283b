// Perspective and orthographic cameras.
#ifndef GNOMON_GLTF_CAMERA_H
#define GNOMON_GLTF_CAMERA_H

#include "gltf/node.h"

// Adds, in the file's order, each camera that a shown node uses, at the first such node.
void read_cameras(reader *r, const node_link *links);

#endif
