// The names of a file's parts, and what the user asks to be done with the parts that have them.
#ifndef GNOMON_GLTF_NAMES_H
#define GNOMON_GLTF_NAMES_H

#include "gltf/json.h"

// These are bits.
typedef enum treatment {
    TREAT_HIDDEN = 1,
    TREAT_GLASS = 2,
} treatment;

// Finds the nodes, meshes and materials that the options name. Fails for a name that nothing has.
void find_treatments(reader *r);

// Returns the bits of a node, a mesh or a material, and 0 for SCENE_NONE. A node's are its own alone.
unsigned treatment_of(const reader *r, list which, uint32_t index);

// Gives the scene the name of a mesh or a material, once. Returns it as scene_instance holds it.
uint32_t keep_name(reader *r, list which, uint32_t index);

// Calls `take` for each name in the file. Stops and returns false as soon as `take` does.
bool list_names(const reader *r, gltf_name_taker take, void *user);

#endif
