// The part of Draco's C++ decoder that KHR_draco_mesh_compression needs.
#ifndef GNOMON_GLTF_CODECS_DRACO_H
#define GNOMON_GLTF_CODECS_DRACO_H

#include "gltf/data/component.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh;

// These are the counts that a stream's header declares. Seams may add vertices, up to three per triangle.
typedef struct draco_size {
    uint32_t triangle_count, vertex_count;
    uint64_t connectivity_bytes; // An estimate of the decoder's memory for the triangles.
} draco_size;

// Reads the header without allocating. Returns false if the data is damaged. A point cloud has no triangles.
bool draco_measure(const uint8_t *data, size_t size, draco_size *out);

// Decodes a stream that was measured. The size of its attributes is known only midway, and is written to
// `attribute_bytes`. Returns null if that is over `most_bytes`, if the data is damaged, or if memory runs
// out.
draco_mesh *draco_decode(const uint8_t *data, size_t size, uint64_t most_bytes, uint64_t *attribute_bytes);
void draco_free(draco_mesh *mesh);

uint32_t draco_vertex_count(const draco_mesh *mesh);
uint32_t draco_triangle_count(const draco_mesh *mesh);
void draco_copy_indices(const draco_mesh *mesh, uint32_t *indices);

// Returns false if the mesh has no such attribute, or none of a type that glTF has.
bool draco_find_attribute(const draco_mesh *mesh, uint64_t id, component *type, uint32_t *width);

// Writes one packed value per vertex, of an attribute that was found. Returns false if the data is damaged.
bool draco_copy_attribute(const draco_mesh *mesh, uint64_t id, uint8_t *values);

#ifdef __cplusplus
}
#endif

#endif
