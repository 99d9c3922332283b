// The benchmark suite's scenes that are real models, given lights and a moving camera. bench/README.md lists
// them. They are not among the reference scenes, since the repository does not hold their models.
#ifndef GNOMON_SCENE_REFERENCE_SUITE_H
#define GNOMON_SCENE_REFERENCE_SUITE_H

#include "base/failure.h"
#include "scene/scene.h"

typedef struct suite_scene suite_scene;

// Returns null if no scene has that name.
const suite_scene *suite_find(const char *name);

// The path of its model within the folder of models.
const char *suite_model_path(const suite_scene *set);

// Moves the loaded model into `s`, and adds its look and camera 0 on a path. A failure leaves both empty.
bool suite_build(const suite_scene *set, scene *model, scene *s, failure *why);

#endif
