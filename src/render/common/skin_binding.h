// Chooses the transform of a skinned instance, which glTF leaves to its joints alone. Vertices are posed
// relative to that transform, so they stay small numbers, and its determinant says which way their triangles
// are wound.
#ifndef GNOMON_RENDER_SKIN_BINDING_H
#define GNOMON_RENDER_SKIN_BINDING_H

#include "base/origin.h"
#include "scene/scene.h"

// How a mesh is bound to its joints.
typedef struct skin_binding {
    uint32_t joint_count; // It counts up to the last joint that the mesh uses.
    double *pulls;        // The sum of each joint's weights, which is 0 for an unused joint.
    int normals_side;     // The result of winding_of_normals.
    vec3 origin;          // The mesh's local origin.
} skin_binding;

uint32_t count_bound_joints(const scene_mesh *mesh);

// `pulls` has count_bound_joints elements, which start zeroed. The binding keeps the pointer.
skin_binding bind_skin(const scene_mesh *mesh, vec3 origin, double *pulls);

// Returns the instance's transform in the scene's current pose. It depends only on joints that the mesh uses.
affine skinned_transform(const scene *s, const scene_instance *instance, const skin_binding *bound);

// Sets three of `rows` for each joint that the mesh uses, which pose its vertices relative to that transform.
// Returns whether any have changed.
bool refresh_joint_rows(const scene *s, const scene_instance *instance, const skin_binding *bound,
                        const affine *world_from_mesh, vec4 *rows);

#endif
