// Sums up the placements of each block of instances, and then of each top level.
#include "world/world.h"

static const level_summary nothing = {{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
                                      {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
                                      .largest_closed = -1,
                                      .smallest_opened = INFINITY};

static float greater(float a, float b) {
    return a > b ? a : b;
}

static inline void include(level_summary *sum, const level_summary *part) {
    sum->bounds = dbox_union(sum->bounds, part->bounds);
    sum->anchors = dbox_union(sum->anchors, part->anchors);
    sum->widest = greater(sum->widest, part->widest);
    sum->longest_lift = greater(sum->longest_lift, part->longest_lift);
    sum->largest_closed = greater(sum->largest_closed, part->largest_closed);
    sum->smallest_opened =
        part->smallest_opened < sum->smallest_opened ? part->smallest_opened : sum->smallest_opened;
}

void gn_summarise_block(gn_world *world, uint32_t block) {
    const placement *first = placement_at(world, block * BLOCK_INSTANCES);
    for (uint32_t level = 0; level < TOP_LEVELS; level++) {
        level_summary sum = nothing;
        for (const placement *p = first; p < first + BLOCK_INSTANCES; p++) {
            if (p->level != 1 + level)
                continue;
            dvec3 anchor = anchor_position(p->anchor);
            dbox bounds = {dvec3_add(anchor, dvec3_from_vec3(p->lo)),
                           dvec3_add(anchor, dvec3_from_vec3(p->hi))};
            include(&sum, &(level_summary){bounds,
                                           {anchor, anchor},
                                           p->widest,
                                           p->longest_lift,
                                           p->largest_closed,
                                           p->smallest_opened});
        }
        block_at(world, block)->summaries[level] = sum;
    }
}

void gn_summarise_level(const gn_world *world, top_level *top) {
    level_summary sum = nothing;
    for (uint32_t block = 0; block < instance_block_count(world); block++)
        include(&sum, &block_at(world, block)->summaries[top - world->tops]);
    top->whole = sum;
}
