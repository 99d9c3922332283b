// The guesses by which the stage overrules a file. Each looks at the rest pose, is false only when memory
// runs out, and leaves alone the shadow of an instance whose file states it.
#ifndef GNOMON_STAGE_GUESSES_GUESSES_H
#define GNOMON_STAGE_GUESSES_GUESSES_H

#include "stage/bounds/survey.h"
#include "stage/sight/probe.h"

// The instances that a guess is about.
typedef struct suspects {
    uint32_t count, first;
} suspects;

static inline void suspects_add(suspects *t, uint32_t instance) {
    if (t->count++ == 0)
        t->first = instance;
}

static inline void release_shadow(scene *s, uint32_t index, suspects *released) {
    scene_instance *instance = &s->instances[index];
    if (instance->casts_shadow && !instance->is_shadow_stated) {
        instance->casts_shadow = false;
        suspects_add(released, index);
    }
}

// Artists draw outlines with a black or unlit copy of a model, a little larger and inside out, of which only
// the far side shows. As a caster, it would keep all light from the model within.
bool guess_outlines(scene *s, probe *p, suspects *released);

typedef struct backdrop_guess {
    dbox model;            // what is left of the scene
    suspects dome, sheets; // marked `is_backdrop`
    suspects released;     // of the dome
    double floor;          // the height of a sheet that the model stands on, or NAN
} backdrop_guess;

// Both start from `model` as the whole scene, and leave in it what they do not take.
// A dome that shines of itself all around the model is its sky.
bool guess_dome(survey *v, probe *p, backdrop_guess *found, failure *why);
// Sheets that dwarf the model, one of them under it, are its floor and walls.
bool guess_sheets(survey *v, probe *p, backdrop_guess *found, failure *why);

// A small glowing shell around a lamp is its bulb or lens, and gets `is_bulb`. One that shares a mesh with
// other things becomes an instance of its own, so the probe is of no use afterwards. `eye` is a camera's, or
// NAN.
bool guess_bulbs(scene *s, probe *p, double model_size, dvec3 eye, suspects *released);

// Whether one of the scene's cameras stands in the box.
static inline bool holds_camera(const scene *s, dbox box) {
    for (uint32_t i = 0; i < s->camera_count; i++)
        if (dbox_holds(box, affine_column(&s->nodes[s->cameras[i].node].world_from_node, 3)))
            return true;
    return false;
}

#endif
