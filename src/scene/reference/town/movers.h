// The models that ride, drive and fly through the town. traffic.c moves them.
#ifndef GNOMON_SCENE_REFERENCE_TOWN_MOVERS_H
#define GNOMON_SCENE_REFERENCE_TOWN_MOVERS_H

#include "scene/reference/town/town.h"

#define CAR_DESIGNS 5

// Each of these adds a mesh to the scene and returns its index.
uint32_t town_make_cyclist(town *t, uint32_t design);
uint32_t town_make_car(town *t, uint32_t design);
uint32_t town_make_tram(town *t);
uint32_t town_make_bird(town *t);

#endif
