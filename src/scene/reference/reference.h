// The scenes that tests and benchmarks share. docs/scenes.md describes them.
#ifndef GNOMON_SCENE_REFERENCE_REFERENCE_H
#define GNOMON_SCENE_REFERENCE_REFERENCE_H

#include "base/failure.h"
#include "scene/scene.h"

typedef struct reference_options {
    // Only `helmet` needs it: the file at `model_path`, which the caller loads and places.
    const scene *model;
    // Only `town` reads it. A scale of 10 puts ten times the instances and lamps around the same view.
    uint32_t scale;
    uint32_t threads; // Only `town` has enough to paint to use them. 0 uses one per core.
} reference_options;

typedef struct reference_scene {
    const char *name, *summary;
    const char *model_path; // It is relative to the folder of models, or null if no file is needed.
    // Overwrites `s` with a placed scene that has its own look, and whose camera 0 follows a path. The scene
    // is the same on every run, and keeps no pointer into the options. A failure leaves it empty.
    bool (*build)(scene *s, const reference_options *options, failure *why);
} reference_scene;

// Returns null if no scene has that name.
const reference_scene *reference_find(const char *name);

const reference_scene *reference_list(uint32_t *count);

#endif
