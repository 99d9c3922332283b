// Decides the winding order of a skinned mesh's front faces. docs/gltf.md has the rule as a table.
#ifndef GNOMON_SCENE_WINDING_H
#define GNOMON_SCENE_WINDING_H

#include "scene/scene.h"

// Returns 1 if the normals agree with counter-clockwise triangles, -1 if they do not, and 0 without normals.
int winding_of_normals(const scene_mesh *mesh);

// Returns 1 for a joint that mirrors, -1 for one that does not, and 0 for one whose transform is singular.
int winding_vote(const affine *world_from_mesh);

// Returns whether front faces are clockwise. `votes` sums each joint's winding_vote times the weights that
// the joint holds, and `of_normals` comes from winding_of_normals.
bool winding_is_clockwise(const affine *world_from_node, double votes, int of_normals);

#endif
