// The file's meshes, in two steps: a plan, which counts from the JSON alone, and then the reading.
#ifndef GNOMON_GLTF_PARTS_READ_MESHES_H
#define GNOMON_GLTF_PARTS_READ_MESHES_H

#include "gltf/json.h"

// One primitive with triangles, as the scene's mesh and material.
typedef struct mesh_part {
    uint32_t mesh, material;
} mesh_part;

typedef struct mesh_plan {
    mesh_part *parts;
    uint32_t part_count, target_count;
} mesh_plan;

// What all the planned meshes have in common. Zero it to start.
typedef struct mesh_set {
    json_t *known; // the scene's mesh for each distinct set of accessors
    json_t *jobs;  // for each of the scene's meshes, its primitive and the UV set of its tangents
    uint64_t triangle_count;
    uint32_t default_material; // plus one
    bool warned_of_lines;
} mesh_set;

// Adds the mesh's materials to the scene, and its parts as empty meshes, once. Null after a failure.
const mesh_plan *plan_mesh(reader *r, mesh_set *set, entry mesh);

// Fills every planned mesh.
void read_meshes(reader *r, const mesh_set *set);

void mesh_set_free(mesh_set *set);

#endif
