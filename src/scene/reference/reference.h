// The scenes that tests and benchmarks share. docs/scenes.md describes them.
#ifndef GNOMON_SCENE_REFERENCE_REFERENCE_H
#define GNOMON_SCENE_REFERENCE_REFERENCE_H

#include "base/failure.h"
#include "scene/scene.h"

typedef struct reference_options {
    const scene *model; // the file at `model_path`, loaded and placed by the caller; only `helmet` needs it
    uint32_t scale;     // `town` only: 1, or 10 for ten times the instances and lamps around the same view
} reference_options;

typedef struct reference_scene {
    const char *name, *summary;
    const char *model_path; // within the folder of models, or null
    // Overwrites the scene with a placed one that has its look, and camera 0 on a path. It is the same on
    // every run, and keeps no pointer into the options. A failure leaves it empty.
    bool (*build)(scene *s, const reference_options *options, failure *why);
} reference_scene;

// Null if no scene has that name.
const reference_scene *reference_find(const char *name);

const reference_scene *reference_list(uint32_t *count);

#endif
