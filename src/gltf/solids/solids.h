// Turns points into dots and lines into wires: small solids that every device draws as it does any mesh.
// docs/gltf.md has the rules for their sizes.
#ifndef GNOMON_GLTF_SOLIDS_SOLIDS_H
#define GNOMON_GLTF_SOLIDS_SOLIDS_H

#include "gltf/parts/read_meshes.h"

// Call it once the instances and animations are read. It leaves the scene placed.
void make_solids(reader *r, const mesh_set *meshes);

#endif
