// Computes an instance's world-space vertices after morphing and skinning, in double precision.
#ifndef GNOMON_TESTS_POSED_H
#define GNOMON_TESTS_POSED_H

#include "scene/scene.h"

typedef struct posed_vertex {
    dvec3 position;
    dvec3 normal; // It is not normalised, and is zero if the mesh has no normals.
} posed_vertex;

posed_vertex pose_vertex(const scene *s, const scene_instance *instance, size_t vertex);

// Returns true if the instance's front faces are wound clockwise in world space.
bool is_mirrored(const scene *s, const scene_instance *instance);

#endif
