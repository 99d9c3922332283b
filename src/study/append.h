// Joins the blockers of two scenes.
#ifndef GNOMON_STUDY_APPEND_H
#define GNOMON_STUDY_APPEND_H

#include "scene/scene.h"

// Moves the instances of `other`, with all that they refer to, after those of `s`. They keep their places,
// and the animations, lights and cameras stay behind. Returns false, and moves nothing, when memory runs out.
bool scene_append(scene *s, scene *other);

#endif
