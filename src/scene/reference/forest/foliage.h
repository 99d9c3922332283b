// The forest's trees: trunks and limbs of solid triangles, and crowns of alpha-textured cards.
#ifndef GNOMON_SCENE_REFERENCE_FOREST_FOLIAGE_H
#define GNOMON_SCENE_REFERENCE_FOREST_FOLIAGE_H

#include "scene/reference/kit.h"

// The atlas has this many sprays of leaves each way. Each spray grows from the middle of its bottom edge.
#define FOLIAGE_SPRAYS_ACROSS 2

typedef struct foliage_tree {
    uint32_t wood, crown; // Both are meshes.
} foliage_tree;

// Adds the atlas and returns its image. Its alpha is 0 or 255, except in an antialiased fringe.
uint32_t foliage_atlas(kit *k);

// Adds the meshes of a tree that stands at the origin. Each seed gives another shape.
foliage_tree foliage_grow_tree(kit *k, uint32_t seed);

#endif
