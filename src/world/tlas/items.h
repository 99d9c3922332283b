// Seats instances in the trees of their top level, as one item each or as several.
#ifndef GNOMON_WORLD_TLAS_ITEMS_H
#define GNOMON_WORLD_TLAS_ITEMS_H

#include "world/world.h"

// Returns the one item that holds all of a placed instance, measured from `anchor`.
bvh_child gn_whole_item(const gn_world *world, uint32_t index, ivec3 anchor);

// These two add an item to the trees, and remove one. The caller links it to its instance.
gn_result gn_insert_item(const gn_world *world, top_level *top, const bvh_child *item, uint32_t *id);
void gn_remove_item(const gn_world *world, top_level *top, const placement *owner, uint32_t id);

gn_result gn_seat(gn_world *world, top_level *top, uint32_t index);
void gn_unseat(gn_world *world, top_level *top, uint32_t index);

// Seats all of a level's members in new trees, with up to `spare` more items than there are members.
gn_result gn_seat_afresh(gn_world *world, top_level *top, uint32_t spare);

static inline void clear_seat(placement *p) {
    p->first_item = 0;
    p->largest_closed = -1;
    p->smallest_opened = INFINITY;
    p->is_opened = false;
}

static inline uint32_t *next_item(const top_level *top, uint32_t id) {
    return paged_word(&top->next_items, id);
}

static inline bool dims_light(uint32_t tag) {
    return (tag & (TAG_TRANSLUCENT | TAG_FRINGED)) != 0 && tag >> TAG_MASK_SHIFT != 0;
}

#endif
