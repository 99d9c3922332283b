// An instance's vertices in the scene's current pose, on the CPU.
#ifndef GNOMON_STAGE_SIGHT_POSED_H
#define GNOMON_STAGE_SIGHT_POSED_H

#include "scene/scene.h"

typedef struct posed_mesh {
    float *positions; // 3 floats per vertex, from malloc. It is null when memory ran out.
    affine world_from_mesh;
} posed_mesh;

// Returns whether a skin or a morph target moves the instance's vertices in the current pose.
bool posed_deforms(const scene *s, const scene_instance *instance);

// Morphs and skins an instance.
posed_mesh posed_create(const scene *s, const scene_instance *instance);

// Estimates the work of posed_create and one pass over its triangles, in units of about a nanosecond.
double posed_cost(const scene *s, const scene_instance *instance);

// posed_moment returns the k-th of POSED_MOMENTS evenly spaced shares of an animation's length. The two ends
// come first, and every prefix of the sequence is spread over the whole, so that work can stop at any time.
#define POSED_MOMENTS 241
double posed_moment(uint32_t k);

static inline dvec3 posed_corner(const scene_mesh *mesh, const float *positions, uint32_t triangle,
                                 int corner) {
    return dvec3_from_floats(positions + 3 * (size_t)mesh->indices[3 * (size_t)triangle + (size_t)corner]);
}

#endif
