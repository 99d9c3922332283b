// Reads a primitive's indices and vertices from its accessors, or from a Draco stream.
#ifndef GNOMON_GLTF_MESH_GEOMETRY_H
#define GNOMON_GLTF_MESH_GEOMETRY_H

#include "gltf/data/accessor.h"

// These are glTF's modes.
typedef enum topology {
    TOPOLOGY_POINTS,
    TOPOLOGY_LINES,
    TOPOLOGY_LINE_LOOP,
    TOPOLOGY_LINE_STRIP,
    TOPOLOGY_TRIANGLES,
    TOPOLOGY_STRIP,
    TOPOLOGY_FAN,
} topology;

typedef struct geometry {
    const json_t *primitive, *attributes;
    const json_t *draco_attributes;
    struct draco_mesh *draco; // It is null for a primitive that is not compressed.
    uint32_t vertex_count;
} geometry;

topology geometry_topology(reader *r, const json_t *primitive);

// Returns the number of points, segments or triangles that a primitive declares, without reading any.
uint64_t geometry_element_count(reader *r, const json_t *primitive);

// Fills in the mesh's triangle count and its indices, as a triangle list that is in range. A point or
// a segment is a triangle that repeats its last vertex, until make_solids replaces it. Call geometry_close
// even on failure.
bool geometry_open(reader *r, const json_t *primitive, geometry *g, scene_mesh *mesh);
void geometry_close(geometry *g);

// Opens an attribute of the primitive or of one of its morph targets, with a value for every vertex. Returns
// false on failure, and also if the attribute is absent.
bool geometry_attribute(reader *r, const geometry *g, const json_t *attributes, const char *name, shape least,
                        shape most, accessor *out);

#endif
