// Finds the glowing patches of a mesh in one material: the connected components of its glowing triangles.
// Those that transmit diffusely count too, since a lamp makes them glow.
#ifndef GNOMON_STAGE_GUESSES_PATCHES_H
#define GNOMON_STAGE_GUESSES_PATCHES_H

#include "scene/scene.h"

typedef struct patch {
    dbox box; // It is in the mesh's space.
    bool is_bulb;
} patch;

typedef struct patches {
    uint32_t *of_triangle; // Each triangle's patch, or SCENE_NONE if it does not glow.
    patch *each;
} patches;

// Returns false when memory runs out. Call patches_free either way.
bool patches_find(patches *found, const scene *s, const scene_instance *instance);
void patches_free(patches *found);

#endif
