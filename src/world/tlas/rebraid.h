// Turns instances into the items of a TLAS, by opening the upper nodes of their BLASes. A level may have up
// to `spare` items more than it has instances.
#ifndef GNOMON_WORLD_TLAS_REBRAID_H
#define GNOMON_WORLD_TLAS_REBRAID_H

#include "world/world.h"

// Returns an item's area, or -1 if it cannot be opened. Only one of `least` area or more is looked into.
float gn_area_to_open(const gn_world *world, const bvh_child *item, float least);

// Fills `input->items` and `input->count` for all of a level's members. The caller frees the items.
gn_result gn_rebraid(gn_world *world, const top_level *top, uint32_t spare, bvh_input *input);

// Returns whether a level's items differ much from those that gn_rebraid would give.
bool gn_needs_rebraiding(const top_level *top, uint32_t spare);

// Opens or closes some 100 items' worth of nodes, in the level's trees.
gn_result gn_rebraid_further(gn_world *world, top_level *top, uint32_t spare);

#endif
