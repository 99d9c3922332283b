// The meshes that the shown nodes draw.
#ifndef GNOMON_GLTF_PARTS_READ_INSTANCES_H
#define GNOMON_GLTF_PARTS_READ_INSTANCES_H

#include "gltf/parts/read_meshes.h"
#include "gltf/parts/read_nodes.h"

// Plans the nodes' meshes and checks the file against the limits, from the JSON alone.
void plan_instances(reader *r, const node_link *links, mesh_set *meshes);

// Adds the instances, with their skins and morph weights, once the meshes are read.
void read_instances(reader *r, const node_link *links, mesh_set *meshes);

// Says why a file that was read gave no instance.
const char *explain_emptiness(const reader *r, const node_link *links, const mesh_set *meshes);

#endif
