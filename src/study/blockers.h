// Chooses what hides the sun and the sky in a study. Staging has no say in it.
#ifndef GNOMON_STUDY_BLOCKERS_H
#define GNOMON_STUDY_BLOCKERS_H

#include "scene/scene.h"

// Gives a scene that has only those instances, and no light. It borrows all else from `s`, so it holds until
// `s` changes. `added_ground` is the instance that staging added, or SCENE_NONE. Returns false when memory
// runs out. Call blockers_free either way.
bool blockers_choose(const scene *s, uint32_t added_ground, scene *blockers);

// Adds those of another scene, in its own pose, and borrows from it in the same way. Returns false when
// memory runs out.
bool blockers_add(scene *blockers, const scene *other, uint32_t added_ground);

// Frees what was not borrowed, and zeroes the scene.
void blockers_free(scene *blockers);

#endif
