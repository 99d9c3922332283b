// Finds the shells that artists draw outlines with: a black copy of a model, a little larger and inside out,
// of which only the far side shows. As a caster, one would keep all light from the model within.
#ifndef GNOMON_SCENE_SHELLS_H
#define GNOMON_SCENE_SHELLS_H

#include "scene/scene.h"

// Clears `casts_shadow` of each such instance. False when memory runs out.
bool shells_release(scene *s);

#endif
