// Tangents for a mesh with normals. The bitangent, cross(normal, tangent) * w, points up the image.
#ifndef GNOMON_GLTF_MESH_TANGENTS_H
#define GNOMON_GLTF_MESH_TANGENTS_H

#include "gltf/reader.h"

// Gives tangents to the mesh and its morph targets, by MikkTSpace's method. It splits any vertex that is
// shared by triangles whose UVs mirror each other.
void generate_tangents(reader *r, scene_mesh *mesh, uint32_t uv_set);

// Normalises a file's own tangents, and makes each w 1 or -1.
void mend_tangents(scene_mesh *mesh);

// Writes three floats of unit length. Zero stays zero.
void store_unit(dvec3 direction, float *out);

#endif
