// An instance's vertices in the scene's current pose, on the CPU.
#ifndef GNOMON_STAGE_SIGHT_POSED_H
#define GNOMON_STAGE_SIGHT_POSED_H

#include "scene/scene.h"

typedef struct posed_mesh {
    float *positions; // 3 a vertex, from malloc; null when memory ran out
    affine world_from_mesh;
} posed_mesh;

// Whether a skin or a morph target moves its vertices in the current pose.
bool posed_deforms(const scene *s, const scene_instance *instance);

// Morphs and skins an instance.
posed_mesh posed_create(const scene *s, const scene_instance *instance);

// What posed_create and a pass over its triangles take in this pose, in units of about a nanosecond.
double posed_cost(const scene *s, const scene_instance *instance);

// The k-th of POSED_MOMENTS even shares of an animation's length. They start with both ends, and every run
// from the first is spread over the whole, so that work can stop at any time.
#define POSED_MOMENTS 241
double posed_moment(uint32_t k);

static inline dvec3 posed_corner(const scene_mesh *mesh, const float *positions, uint32_t triangle,
                                 int corner) {
    return dvec3_from_floats(positions + 3 * (size_t)mesh->indices[3 * (size_t)triangle + (size_t)corner]);
}

#endif
