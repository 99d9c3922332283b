// Reads the file's meshes in two steps: a plan counts them from the JSON alone, and only then is their data
// read.
#ifndef GNOMON_GLTF_PARTS_READ_MESHES_H
#define GNOMON_GLTF_PARTS_READ_MESHES_H

#include "gltf/mesh/geometry.h"

// A part is one primitive that is drawn, as the scene's mesh and material.
typedef struct mesh_part {
    uint32_t mesh, material;
    bool alpha_varies; // Another variant may make other regions of it transparent.
    uint32_t mesh_name, material_name;
} mesh_part;

typedef struct mesh_plan {
    mesh_part *parts;
    uint32_t part_count, target_count;
} mesh_plan;

// This is the state that all the planned meshes share. It starts zeroed.
typedef struct mesh_set {
    json_t *known; // It maps each distinct set of accessors to the scene's mesh.
    // It lists the primitive of each of the scene's meshes, the UV set of its tangents, and whether it is
    // glazed.
    json_t *jobs;
    json_t *material_copies; // See solid_material.
    uint64_t triangle_count, point_count, segment_count;
    uint32_t default_material, window_glass; // Each holds an index plus one.
    bool hides_parts;                        // The user has hidden a mesh or a material that would be drawn.
} mesh_set;

// Adds the mesh's materials to the scene, and its parts as empty meshes, the first time that it is asked for.
// With `is_glazed`, all its triangles are window glass. Returns null after a failure.
const mesh_plan *plan_mesh(reader *r, mesh_set *set, entry mesh, bool is_glazed);

// Fills every planned mesh.
void read_meshes(reader *r, const mesh_set *set);

topology mesh_topology(reader *r, const mesh_set *set, uint32_t mesh);

void mesh_set_free(mesh_set *set);

#endif
