// Remembers the instances that a renderer has, and finds those that the host has changed since. Rigid
// instances that can share a BLAS are of one **kind**. A kind outlives its instances, so that a later one
// finds it ready.
#ifndef GNOMON_RENDER_ROSTER_H
#define GNOMON_RENDER_ROSTER_H

#include "render/common/opacity.h"

typedef struct roster_entry {
    scene_instance instance;
    // It is SCENE_NONE for one that deforms, absorbs light or has an animated alpha. That one can be moved
    // and removed, but cannot be added, and no other can take its place.
    uint32_t kind;
    bool is_dynamic, was_dynamic; // As of the last roster_follow, and of the one before it.
} roster_entry;

typedef struct roster {
    const scene *s;
    occluder_survey *survey;

    // These are indexed as the scene's instances are. The twins and models are only right as first made.
    roster_entry *entries;
    occluder *occluders;
    uint32_t count, capacity;
    uint32_t removed_count;
    uint32_t *changed, changed_count; // The instances that the last roster_follow found, in order.

    struct roster_kind *kinds;
    uint32_t kind_count, kind_capacity;
    uint32_t *first_kinds; // Each mesh has a list of its kinds.
} roster;

// Returns false if memory runs out. Destroy it in any case.
bool roster_create(const scene *s, roster *r);
void roster_destroy(roster *r);

// Takes the scene's instances as they are now. Returns false if only a new roster can describe them, or
// memory runs out.
bool roster_follow(roster *r);

#endif
