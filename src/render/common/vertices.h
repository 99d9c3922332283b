// Prepares a scene's vertices for shading.
#ifndef GNOMON_RENDER_VERTICES_H
#define GNOMON_RENDER_VERTICES_H

#include "base/origin.h"
#include "scene/scene.h"
#include "shading/records.h"

// A mesh that lies far from its own zero is stored relative to a local origin; see base/origin.h.
typedef struct local_space {
    vec3 origin;
    dbox bounds; // They are relative to `origin`.
} local_space;

// Returns an array with an element for each mesh, for the caller to free, or null if memory runs out.
local_space *choose_local_spaces(const scene *s);

// Writes a record for each vertex, with its position relative to `origin`.
void pack_vertices(const scene_mesh *mesh, vec3 origin, vertex_record *vertices);

#endif
