// Finds the part of a triangle that its alpha map does not leave clear. A card of leaves is mostly clear
// toward its corners, so the BVH gets smaller boxes, and a triangle that is all clear needs none.
#ifndef GNOMON_WORLD_BVH_TRIM_H
#define GNOMON_WORLD_BVH_TRIM_H

#include "world/built/built.h"

// Fills in a map's peaks from its packed texels.
gn_result gn_find_alpha_peaks(const gpu *g, const uint8_t *texels, alpha_peaks *map);

// Shrinks the box of one of a mesh's triangles. Returns false if nothing is left of it.
bool gn_trim_triangle(const gn_built_mesh *built, uint32_t triangle, const vec3 corners[3], bvh_child *box);

#endif
