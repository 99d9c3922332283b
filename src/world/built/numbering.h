// Numbers the vertices that a mesh uses, since many meshes may index one large vertex buffer. The time and
// the memory follow the mesh, and not the buffer.
#ifndef GNOMON_WORLD_BUILT_NUMBERING_H
#define GNOMON_WORLD_BUILT_NUMBERING_H

#include "gpu/gpu.h"

typedef struct numbering {
    uint32_t count;
    // The host's number for each vertex. It is null if they are the host's first `count`, in their order.
    uint32_t *sources;

    // A slot holds 1 + a vertex's new number, or 0. With a `shift`, a hash of the host's number finds the
    // slot, and otherwise its distance from `least` does.
    uint32_t *slots;
    uint32_t least, shift;
} numbering;

// Checks the indices and numbers their vertices. Call gn_numbering_free whether or not it succeeds.
gn_result gn_number_vertices(const gpu *g, const gn_mesh_desc *d, numbering *n);
void gn_numbering_free(const gpu *g, numbering *n);

// Writes the mesh's indices in the new numbers.
void gn_renumber_indices(const gn_mesh_desc *d, const numbering *n, uint32_t *indices);

static inline size_t source_of(const numbering *n, size_t vertex) {
    return n->sources ? n->sources[vertex] : vertex;
}

#endif
