// Copies vertices from one mesh to another, with all their attributes and morph targets.
#ifndef GNOMON_SCENE_VERTICES_H
#define GNOMON_SCENE_VERTICES_H

#include "scene/scene.h"

// Gives `to` the vertices of `from` that `vertices` lists, which may repeat. Returns false when memory runs
// out, and `to` must be freed either way.
bool mesh_select_vertices(const scene_mesh *from, const uint32_t *vertices, uint32_t count, scene_mesh *to);

// Returns the memory of one vertex.
size_t mesh_vertex_bytes(const scene_mesh *mesh);

#endif
