// Skins: their joints and inverse bind matrices.
#ifndef GNOMON_GLTF_PARTS_READ_SKINS_H
#define GNOMON_GLTF_PARTS_READ_SKINS_H

#include "gltf/parts/read_nodes.h"

// Adds a skin to the scene the first time that it is asked for, and returns its index there. Returns
// SCENE_NONE for no skin, or after a failure.
uint32_t read_skin(reader *r, const node_link *links, entry skin);

#endif
