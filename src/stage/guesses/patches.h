// The glowing patches of a mesh in one material: sets of glowing triangles that are joined at their corners.
#ifndef GNOMON_STAGE_GUESSES_PATCHES_H
#define GNOMON_STAGE_GUESSES_PATCHES_H

#include "scene/scene.h"

typedef struct patch {
    dbox box; // in the mesh's space
    bool is_bulb;
} patch;

typedef struct patches {
    uint32_t *of_triangle; // SCENE_NONE for one that does not glow
    patch *each;
} patches;

// False when memory runs out. Needs patches_free either way.
bool patches_find(patches *found, const scene *s, const scene_instance *instance);
void patches_free(patches *found);

#endif
