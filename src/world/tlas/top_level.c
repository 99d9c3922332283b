// Brings the TLASes up to date with their members. A few changes are made in place, and each frame then
// spends a little on making the trees as good as fresh ones. Many changes build them again.
#include "world/builder.h"
#include "world/tlas/items.h"
#include "world/tlas/rebraid.h"

#define TRANSLUCENT_BVH_WIDTH 4

// These are the budgets of re-braiding. An item takes under a microsecond to build. A moving level smaller
// than a crowd is built again whenever it changes, and spends only the time that a crowd would have taken.
#define SPARE_STATIC_ITEMS 131072
#define MOVING_CROWD 256
#define ITEMS_AN_INSTANCE 2

// This many new instances are a level that is being loaded, if they are most of the world.
#define LOADED_AT_ONCE 4096

// A frame has one step of improvement, and another for each time that it seats this many instances. The step
// is half as large if it seats only a few.
#define SEATS_A_CHORE 512
#define FEW_SEATS 16

// The anchor stays until the instances have left it behind by this many times their spread.
#define ANCHOR_SLACK 4

top_level gn_top_level_new(const gpu *g, uint32_t width) {
    return (top_level){.members.element_size = sizeof(uint32_t),
                       .whole = {.largest_closed = -1, .smallest_opened = INFINITY},
                       .next_items.element_size = sizeof(uint32_t),
                       .tree = gn_dynamic_new(g, width),
                       .translucent = gn_dynamic_new(g, TRANSLUCENT_BVH_WIDTH)};
}

void gn_top_level_free(gpu *g, top_level *top) {
    paged_free(g, &top->members);
    paged_free(g, &top->next_items);
    gn_host_free(g, top->changed_members.indices);
    gn_host_free(g, top->unseated.indices);
    gn_dynamic_free(&top->tree);
    gn_dynamic_free(&top->translucent);
    gpu_range **ranges[] = {&top->nodes, &top->driver_members, &top->driver_instances, &top->driver_tlas,
                            &top->scratch};
    for (uint32_t i = 0; i < COUNT_OF(ranges); i++)
        gn_gpu_release(g, ranges[i]);
}

static bool is_static(const gn_world *world, const top_level *top) {
    return top == &world->tops[TOP_STATIC];
}

static uint32_t spare_items(const gn_world *world, const top_level *top) {
    return is_static(world, top) ? SPARE_STATIC_ITEMS
                                 : ITEMS_AN_INSTANCE * (MOVING_CROWD - min_u32(top->count, MOVING_CROWD));
}

static bool is_better_afresh(const gn_world *world, const top_level *top) {
    uint32_t unseated = top->unseated.count;
    return top->item_count == 0 || (unseated >= LOADED_AT_ONCE && unseated > top->count / 2) ||
           (!is_static(world, top) && top->count < MOVING_CROWD);
}

static void follow_members(top_level *top, bool is_fresh) {
    dvec3 middle = dbox_centre(top->whole.anchors);
    double left_behind = dvec3_length(dvec3_sub(middle, anchor_position(top->tree.anchor)));
    if (top->count > 0 &&
        (is_fresh || left_behind > ANCHOR_SLACK * (dbox_diagonal(top->whole.anchors) + ANCHOR_CELL)))
        top->tree.anchor = top->translucent.anchor = anchor_near(middle);
}

static void settle(top_level *top) {
    (void)gn_dynamic_settle(&top->tree);
    top->translucent_changes += gn_dynamic_settle(&top->translucent) || !top->translucent.root;
}

static gn_result build_afresh(gn_world *world, top_level *top) {
    gn_summarise_level(world, top);
    follow_members(top, true);
    TRY(gn_seat_afresh(world, top, spare_items(world, top)));
    settle(top);
    // Only the static level goes on with re-braiding.
    for (uint32_t block = 0; block < instance_block_count(world) && is_static(world, top); block++)
        gn_summarise_block(world, block);
    if (is_static(world, top))
        gn_summarise_level(world, top);
    return GN_SUCCESS;
}

static gn_result seat_newcomers(gn_world *world, top_level *top) {
    gn_summarise_level(world, top);
    follow_members(top, false);
    for (uint32_t i = 0; i < top->unseated.count; i++) {
        uint32_t index = top->unseated.indices[i];
        const placement *p = placement_at(world, index);
        if (p->level != 1 + (top - world->tops) || p->first_item)
            continue;
        TRY(gn_seat(world, top, index));
        level_summary *summary = &block_at(world, index / BLOCK_INSTANCES)->summaries[p->level - 1];
        summary->largest_closed = fmaxf(summary->largest_closed, p->largest_closed);
        top->whole.largest_closed = fmaxf(top->whole.largest_closed, p->largest_closed);
    }
    settle(top);
    return GN_SUCCESS;
}

// Does the next kind of chore that is due, if any is.
static gn_result improve(gn_world *world, top_level *top) {
    dynamic_bvh *trees[] = {&top->tree, &top->translucent, NULL};
    uint32_t spare = spare_items(world, top);
    uint32_t leaves = top->unseated.count > FEW_SEATS ? TREELET_LEAVES : TREELET_LEAVES / 2;
    for (uint32_t i = 0; i < COUNT_OF(trees); i++) {
        dynamic_bvh *tree = trees[top->chores++ % COUNT_OF(trees)];
        if (tree ? dynamic_is_worn(tree) : is_static(world, top) && gn_needs_rebraiding(top, spare)) {
            TRY(tree ? gn_dynamic_improve(tree, leaves) : gn_rebraid_further(world, top, spare));
            settle(top);
            break;
        }
    }
    return GN_SUCCESS;
}

static gn_result update_trees(gn_world *world, top_level *top) {
    if (top->is_broken || (top->is_stale && is_better_afresh(world, top)))
        return build_afresh(world, top);
    if (top->is_stale)
        TRY(seat_newcomers(world, top));
    for (uint32_t i = 0; i <= top->unseated.count / SEATS_A_CHORE; i++)
        TRY(improve(world, top));
    bool is_too_deep = dynamic_is_too_deep(&top->tree) || dynamic_is_too_deep(&top->translucent);
    return is_too_deep ? build_afresh(world, top) : GN_SUCCESS;
}

gn_result gn_build_top_levels(gn_world *world, VkCommandBuffer commands) {
    for (top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++) {
        gn_result result = update_trees(world, top);
        top->is_broken = result != GN_SUCCESS;
        top->unseated.count = 0;
        TRY(result);
        for (uint32_t i = 0; i < world->builder_count && top->count > 0; i++)
            TRY(world->builders[i]->update_tlas(world, commands, top));
        top->changed_members.count = 0;
        top->is_stale = top->is_displaced = false;
    }
    return GN_SUCCESS;
}
