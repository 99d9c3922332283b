// Bounds the tiles in which a light's rays may cross a translucent instance, which this folder calls glass.
#ifndef GNOMON_SHADOWS_ANSWERS_GLASS_SHADOWS_H
#define GNOMON_SHADOWS_ANSWERS_GLASS_SHADOWS_H

#include "shadows/lights/extent.h"

// This holds what the searches for all of a mask's lights share, in trace space.
typedef struct glass_finder {
    const recording *r;
    dvec3 eye;
    dbox surfaces; // Every surface lies in it.
    // A ray starts within `slack` of its surface, plus `slope` times its own distance from the eye.
    double slack, slope;
} glass_finder;

// Starts the searches for a recording's first `light_count` extents.
gn_result gn_start_glass_finder(const recording *r, uint32_t light_count, glass_finder *f);
void gn_forget_glass_shadows(gn_view *view);

// Returns whether any ray to the light of an extent may cross glass, and gives a part of its extent that
// holds all such rays. It stops narrowing that part once fewer than `least_gain` tiles lie outside it. Its
// time is bounded, however much glass there is.
bool gn_find_glass_shadows(const glass_finder *f, uint32_t index, uint64_t least_gain, light_extent *shaded);

#endif
