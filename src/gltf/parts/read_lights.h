// KHR_lights_punctual.
#ifndef GNOMON_GLTF_PARTS_READ_LIGHTS_H
#define GNOMON_GLTF_PARTS_READ_LIGHTS_H

#include "gltf/parts/read_nodes.h"

// Adds a light for each shown node that has one, in the order of the nodes.
void read_lights(reader *r, const node_link *links);

#endif
