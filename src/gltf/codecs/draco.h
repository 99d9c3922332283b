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

// What a stream's header promises. Seams may add vertices, up to three a triangle.
typedef struct draco_size {
    uint32_t triangle_count, vertex_count;
    uint64_t connectivity_bytes; // about what the decoder takes for the triangles
} draco_size;

// Takes no memory. False where the data is damaged, or is no mesh.
bool draco_measure(const uint8_t *data, size_t size, draco_size *out);

// Decodes a stream that was measured. The size of its attributes is known only midway: that goes to
// `attribute_bytes`, and past `most_bytes` they are left alone. Null then, and where the data is damaged or
// memory runs out.
draco_mesh *draco_decode(const uint8_t *data, size_t size, uint64_t most_bytes, uint64_t *attribute_bytes);
void draco_free(draco_mesh *mesh);

uint32_t draco_vertex_count(const draco_mesh *mesh);
uint32_t draco_triangle_count(const draco_mesh *mesh);
void draco_copy_indices(const draco_mesh *mesh, uint32_t *indices);

// False where the mesh has no such attribute, or none of a type that glTF has.
bool draco_find_attribute(const draco_mesh *mesh, uint64_t id, component *type, uint32_t *width);

// Writes one packed value a vertex, of an attribute that was found. False where the data is damaged.
bool draco_copy_attribute(const draco_mesh *mesh, uint64_t id, uint8_t *values);

#ifdef __cplusplus
}
#endif

#endif
