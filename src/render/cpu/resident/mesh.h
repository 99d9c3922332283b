// A mesh as the CPU device holds it. Its indices and its attributes at rest are the scene's own arrays.
#ifndef GNOMON_CPU_RESIDENT_MESH_H
#define GNOMON_CPU_RESIDENT_MESH_H

#include "render/common/vertices.h"

typedef struct cpu_mesh {
    const scene_mesh *source;
    vertex_record *vertices;
    const void *normals; // They are unpacked, for shadows. It may be null.
    mesh_record attributes;
    local_space local;
} cpu_mesh;

#endif
