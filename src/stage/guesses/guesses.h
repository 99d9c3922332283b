// The heuristics by which the stage overrules a file. Each looks at the rest pose, returns false only when
// memory runs out, and leaves alone the shadow of an instance whose file states it.
#ifndef GNOMON_STAGE_GUESSES_GUESSES_H
#define GNOMON_STAGE_GUESSES_GUESSES_H

#include "stage/bounds/survey.h"
#include "stage/sight/probe.h"

// This counts the instances that a guess is about, and keeps the first so that a note can name it.
typedef struct suspects {
    uint32_t count, first;
} suspects;

static inline void suspects_add(suspects *t, uint32_t instance) {
    if (t->count++ == 0)
        t->first = instance;
}

// Stops an instance from casting a shadow, unless its file says that it does.
static inline void release_shadow(scene *s, uint32_t index, suspects *released) {
    scene_instance *instance = &s->instances[index];
    if (instance->casts_shadow && !instance->is_shadow_stated) {
        instance->casts_shadow = false;
        suspects_add(released, index);
    }
}

// Finds inverted hulls. Artists draw outlines with a black or unlit copy of a model, a little larger and
// inside out, of which only the far side shows. If it cast shadows, it would keep all light from the model
// within.
bool guess_outlines(scene *s, probe *p, suspects *released);

typedef struct backdrop_guess {
    dbox model;            // The bounds of the scene without its dome and sheets.
    suspects dome, sheets; // These instances are marked `is_backdrop`.
    suspects released;     // These instances of the dome no longer cast shadows.
    double floor;          // The height of a sheet that the model stands on, or NAN.
} backdrop_guess;

// Takes an unlit or emissive dome all around the model for its sky. `found->model` starts as the bounds of
// the whole scene, and this guess and the next shrink it to what they do not take.
bool guess_dome(survey *v, probe *p, backdrop_guess *found, failure *why);
// Takes sheets that dwarf the model, with one of them under it, for its floor and walls.
bool guess_sheets(survey *v, probe *p, backdrop_guess *found, failure *why);

// Takes a small glowing shell around a lamp for its bulb or lens, and sets `is_bulb`. A bulb that shares a
// mesh with other things becomes an instance of its own, so the probe is stale afterwards. `eye` is the
// position of the user's camera, or NAN.
bool guess_bulbs(scene *s, probe *p, double model_size, dvec3 eye, suspects *released);

// Returns whether one of the scene's cameras stands in the box.
static inline bool holds_camera(const scene *s, dbox box) {
    for (uint32_t i = 0; i < s->camera_count; i++)
        if (dbox_holds(box, affine_column(&s->nodes[s->cameras[i].node].world_from_node, 3)))
            return true;
    return false;
}

#endif
