// Animations of nodes and of their morph weights.
#ifndef GNOMON_GLTF_PARTS_READ_ANIMATIONS_H
#define GNOMON_GLTF_PARTS_READ_ANIMATIONS_H

#include "gltf/parts/read_nodes.h"

// Adds every animation, in the file's order, once the nodes have their weights.
void read_animations(reader *r, const node_link *links);

#endif
