// Perspective and orthographic cameras.
#ifndef GNOMON_GLTF_PARTS_READ_CAMERAS_H
#define GNOMON_GLTF_PARTS_READ_CAMERAS_H

#include "gltf/parts/read_nodes.h"

// Adds a camera for each shown node that has one.
void read_cameras(reader *r, const node_link *links);

#endif
