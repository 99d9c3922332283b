// Measures how large a model is, from a sample of its vertices, so that a few strays count for nothing.
#ifndef GNOMON_GLTF_SOLIDS_EXTENT_H
#define GNOMON_GLTF_SOLIDS_EXTENT_H

#include "gltf/reader.h"

#define EXTENT_VERTICES_A_STRAY 100 // Each side of a box leaves out one vertex in this many.

// Returns each node's transform at rest, as scratch, but with the greatest scale that an animation gives it.
// A part that grows from nothing is then measured at its full size.
const affine *extent_place_nodes(reader *r);

// Returns the transform of one vertex of an instance. In a skin, that is its heaviest joint's.
affine extent_placement(const scene *s, const affine *placements, const scene_instance *instance,
                        uint32_t vertex);

uint64_t extent_count_vertices(const scene *s, const uint32_t *instances, uint32_t count);

// Returns the box around nearly all the vertices of these instances, or of one mesh in its own space.
dbox extent_measure(const scene *s, const affine *placements, const uint32_t *instances, uint32_t count);
dbox extent_of_mesh(const scene_mesh *mesh);

// Moves to the front those instances whose diagonals are at most `most`, and counts them.
uint32_t extent_put_small_first(reader *r, const affine *placements, uint32_t *instances, uint32_t count,
                                double most);

#endif
