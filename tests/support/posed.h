// An instance's vertices after morphing, skinning and placing, in double precision.
#ifndef GNOMON_TESTS_POSED_H
#define GNOMON_TESTS_POSED_H

#include "scene/scene.h"

typedef struct posed_vertex {
    dvec3 position;
    dvec3 normal; // of any length; zero where the mesh has none
} posed_vertex;

posed_vertex pose_vertex(const scene *s, const scene_instance *instance, size_t vertex);

// Whether the instance's fronts are wound clockwise once it is placed.
bool is_mirrored(const scene *s, const scene_instance *instance);

#endif
