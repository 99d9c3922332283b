// Turns one glTF primitive into a mesh of the scene.
#ifndef GNOMON_GLTF_MESH_PRIMITIVE_H
#define GNOMON_GLTF_MESH_PRIMITIVE_H

#include "gltf/reader.h"

// This scratch table has an entry for each vertex of the largest primitive so far, and is all zero between
// primitives.
typedef struct vertex_table {
    uint32_t *entries;
    uint32_t size;
} vertex_table;

// `tangent_set` is what material_tangent_set gives for the material that the mesh is drawn with.
bool read_primitive(reader *r, const json_t *primitive, uint32_t tangent_set, vertex_table *table,
                    scene_mesh *mesh);

#endif
