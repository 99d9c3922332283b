// Copies some of a mesh's triangles into a mesh of their own.
#ifndef GNOMON_STAGE_EDITS_SUBMESH_H
#define GNOMON_STAGE_EDITS_SUBMESH_H

#include "scene/scene.h"

// Adds a mesh of the triangles whose `marks` equal `wanted`, with all their vertices' attributes. There must
// be at least one. Returns the new mesh, or SCENE_NONE when memory runs out.
uint32_t submesh_add(scene *s, uint32_t mesh, const bool *marks, bool wanted);

// Replaces the mesh by that submesh. Returns false when memory runs out.
bool submesh_keep(scene *s, uint32_t mesh, const bool *marks, bool wanted);

// Adds a copy of an instance that draws another mesh. Returns false when memory runs out.
bool submesh_add_instance(scene *s, uint32_t instance, uint32_t mesh);

#endif
