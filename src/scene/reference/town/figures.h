// The shapes of people and bicycles, which both the town's props and its movers are made from.
#ifndef GNOMON_SCENE_REFERENCE_TOWN_FIGURES_H
#define GNOMON_SCENE_REFERENCE_TOWN_FIGURES_H

#include "scene/shapes.h"

#define FIGURE_DESIGNS 8
#define HIP_HEIGHT 0.86

// Adds a person from the hips up. The legs are separate, so that they can swing.
void town_add_figure(shape_builder *b, uint32_t design);

// Adds a leg that hangs from the origin.
void town_add_leg(shape_builder *b);

// Adds a bicycle that heads along +X.
void town_add_bicycle(shape_builder *b);

#endif
