// Which way the fronts of a skinned mesh are wound. docs/gltf.md has the rule as a table.
#ifndef GNOMON_SCENE_WINDING_H
#define GNOMON_SCENE_WINDING_H

#include "scene/scene.h"

// 1 if its normals face the way of counter-clockwise triangles, -1 if not, and 0 with none.
int winding_of_normals(const scene_mesh *mesh);

// 1 for a joint that mirrors, -1 for one that does not, and 0 for one that is flat and so has no side.
int winding_vote(const affine *world_from_mesh);

// `votes` is the sum of the joints' votes, each times the weights that the joint holds.
bool winding_is_clockwise(const affine *world_from_node, double votes, int of_normals);

#endif
