// Brings the TLASes up to date with their members. A few changes are made in place, and each frame then
// spends a little on making the trees as good as fresh ones. Many changes build them again.
#include "world/builder.h"
#include "world/tlas/items.h"
#include "world/tlas/rebraid.h"

#define TRANSLUCENT_BVH_WIDTH 4

// These are the budgets of re-braiding. An item takes under a microsecond to build. A moving level may be
// built again in each frame, so it spends only the time that a crowd of instances would have taken.
#define SPARE_STATIC_ITEMS 131072
#define MOVING_CROWD 256
#define ITEMS_AN_INSTANCE 2

// This many new instances are a level that is being loaded, if they are most of the world.
#define LOADED_AT_ONCE 4096

// Each frame has one small chore of improvement. A level has a large one each time that it seats this many.
#define SEATS_A_CHORE 512

// A frame in which a cell comes or goes is long enough, so it leaves its small chore to a quieter one.
#define FEW_CHANGES 8
#define MOST_CHANGES_WITHOUT_CHORE 2048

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

// Only a fresh moving level is re-braided, which matters most where it has few instances.
static bool is_better_afresh(const gn_world *world, const top_level *top) {
    uint32_t unseated = top->unseated.count;
    if (!is_static(world, top))
        return top->count < MOVING_CROWD / 2 || unseated > top->count / 2;
    return top->item_count == 0 || (unseated >= LOADED_AT_ONCE && unseated > top->count / 2);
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

typedef enum chore {
    IMPROVE_TREE,
    IMPROVE_TRANSLUCENT,
    REBRAID,
    CHORES,
} chore;

static bool is_due(const gn_world *world, const top_level *top, chore kind) {
    if (kind == REBRAID)
        return is_static(world, top) && gn_needs_rebraiding(top, SPARE_STATIC_ITEMS);
    return dynamic_is_worn(kind == IMPROVE_TREE ? &top->tree : &top->translucent);
}

static gn_result do_chore(gn_world *world, top_level *top, chore kind, uint32_t leaves) {
    if (kind == REBRAID)
        TRY(gn_rebraid_further(world, top, SPARE_STATIC_ITEMS));
    else
        TRY(gn_dynamic_improve(kind == IMPROVE_TREE ? &top->tree : &top->translucent, leaves));
    settle(top);
    return GN_SUCCESS;
}

static gn_result seat_changes(gn_world *world, top_level *top) {
    if (top->is_broken || (top->is_stale && is_better_afresh(world, top)))
        return build_afresh(world, top);
    if (top->is_stale)
        TRY(seat_newcomers(world, top));
    for (uint32_t i = 0; i < top->unseated.count / SEATS_A_CHORE; i++)
        for (chore kind = IMPROVE_TREE; kind <= IMPROVE_TRANSLUCENT; kind++)
            if (is_due(world, top, kind))
                TRY(do_chore(world, top, kind, TREELET_LEAVES));
    return GN_SUCCESS;
}

// The levels and the kinds of chore take turns.
static gn_result do_next_chore(gn_world *world) {
    uint32_t changes = world->tops[TOP_STATIC].changed_members.count;
    world->changes_since_chore += changes;
    if (changes > FEW_CHANGES && world->changes_since_chore < MOST_CHANGES_WITHOUT_CHORE)
        return GN_SUCCESS;
    world->changes_since_chore = 0;
    for (uint32_t i = 0; i < TOP_LEVELS * CHORES; i++) {
        world->last_chore = (world->last_chore + 1) % (TOP_LEVELS * CHORES);
        top_level *top = &world->tops[world->last_chore / CHORES];
        chore kind = (chore)(world->last_chore % CHORES);
        if (is_due(world, top, kind))
            return do_chore(world, top, kind, SMALL_TREELET_LEAVES);
    }
    return GN_SUCCESS;
}

static gn_result update_trees(gn_world *world) {
    for (top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++)
        TRY(seat_changes(world, top));
    TRY(do_next_chore(world));
    for (top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++)
        if (dynamic_is_too_deep(&top->tree) || dynamic_is_too_deep(&top->translucent))
            TRY(build_afresh(world, top));
    return GN_SUCCESS;
}

gn_result gn_build_top_levels(gn_world *world, VkCommandBuffer commands) {
    gn_result result = update_trees(world);
    for (top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++) {
        top->is_broken = result != GN_SUCCESS;
        top->unseated.count = 0;
    }
    TRY(result);
    for (top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++) {
        for (uint32_t i = 0; i < world->builder_count && top->count > 0; i++)
            TRY(world->builders[i]->update_tlas(world, commands, top));
        top->changed_members.count = 0;
        top->is_stale = top->is_displaced = false;
    }
    return GN_SUCCESS;
}
