// Animations of nodes and of their morph weights.
#ifndef GNOMON_GLTF_ANIMATION_H
#define GNOMON_GLTF_ANIMATION_H

#include "gltf/node.h"

// Adds every animation, in the file's order, once the nodes have their weights.
void read_animations(reader *r, const node_link *links);

#endif
