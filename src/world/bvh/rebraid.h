// Turns instances into the items of a TLAS, by opening the upper nodes of their BLASes.
#ifndef GNOMON_WORLD_BVH_REBRAID_H
#define GNOMON_WORLD_BVH_REBRAID_H

#include "world/world.h"

// Fills `input->items` and `input->count` with at most `spare` items more than there are instances, bounded
// around `anchor`. The caller frees the items.
gn_result gn_rebraid(const gn_world *world, const index_list *instances, ivec3 anchor, uint32_t spare,
                     bvh_input *input);

#endif
