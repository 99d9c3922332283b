// Where a primitive's triangles and vertices come from: its accessors, or a Draco stream.
#ifndef GNOMON_GLTF_MESH_GEOMETRY_H
#define GNOMON_GLTF_MESH_GEOMETRY_H

#include "gltf/data/accessor.h"

typedef enum topology {
    TOPOLOGY_TRIANGLES = 4, // glTF's modes; those below are points and lines
    TOPOLOGY_STRIP,
    TOPOLOGY_FAN,
} topology;

typedef struct geometry {
    const json_t *primitive, *attributes;
    const json_t *draco_attributes;
    struct draco_mesh *draco; // or null
    uint32_t vertex_count;
} geometry;

// The triangles that a primitive claims, without reading any.
uint64_t geometry_triangle_count(reader *r, const json_t *primitive);

// Fills the mesh's triangle count and its indices, as a list that is in range. Close it even on failure.
bool geometry_open(reader *r, const json_t *primitive, geometry *g, scene_mesh *mesh);
void geometry_close(geometry *g);

// Opens an attribute of the primitive or of one of its morph targets, with a value for every vertex.
// False where it is absent, too.
bool geometry_attribute(reader *r, const geometry *g, const json_t *attributes, const char *name, shape least,
                        shape most, accessor *out);

#endif
