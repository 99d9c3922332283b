// Joins two scenes.
#ifndef GNOMON_SCENE_MERGE_H
#define GNOMON_SCENE_MERGE_H

#include "scene/scene.h"

// Moves the instances of `other`, with all that they refer to, after those of `s`, and places the scene. They
// stand at rest, since the animations stay behind, as do the lights and cameras. Neither scene may be staged,
// and `other` must still be freed. Returns false, and moves nothing, when memory runs out.
bool scene_merge(scene *s, scene *other);

#endif
