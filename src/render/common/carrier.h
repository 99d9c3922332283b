// The transform that carries a skinned instance. Its vertices are posed relative to it, so they stay small
// numbers, and its determinant says which way their fronts are wound.
#ifndef GNOMON_RENDER_CARRIER_H
#define GNOMON_RENDER_CARRIER_H

#include "base/origin.h"
#include "render/vulkan/device/workspace.h"
#include "scene/scene.h"

// How a mesh hangs on its joints.
typedef struct binding {
    uint32_t joint_count; // up to the last that it uses
    double *pulls;        // each joint's weights, summed: 0 for one that it does not use
    int normals_side;     // from winding_of_normals
    vec3 origin;          // that its resident vertices are less
} binding;

gn_result binding_create(backend *b, const scene_mesh *mesh, vec3 origin, binding *bound);

// Where one of the skin's joints puts the instance's resident vertices, in the scene's current pose.
affine world_from_bound(const scene *s, const scene_instance *instance, const binding *bound, uint32_t joint);

// Follows only joints that the mesh uses.
affine carrier_of(const scene *s, const scene_instance *instance, const binding *bound);

#endif
