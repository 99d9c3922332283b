// Has the two TLASes built: one over the static instances, and one over the moving ones. Each has an anchor
// of its own, so a camera that travels rebuilds neither of gnomon's.
#include "world/builder.h"
#include "world/bvh/rebraid.h"
#include "world/bvh/sah.h"

// These are the budgets of re-braiding. An item takes under a microsecond to build, and the moving level pays
// that in each frame. So it spends only the time that a crowd of instances would have taken.
#define SPARE_STATIC_ITEMS 131072
#define MOVING_CROWD 256
#define ITEMS_AN_INSTANCE 2

// Lists the instances of one top level that can be hit. The caller frees `indices`.
static gn_result list_instances(const gn_world *world, int level, index_list *list) {
    bool moving = level == TOP_MOVING;
    uint32_t candidates = moving ? world->moving.count : world->instances.count;
    *list = (index_list){0};
    TRY(gn_host_new(world->g, &list->indices, candidates, sizeof *list->indices));
    for (uint32_t i = 0; i < candidates; i++) {
        uint32_t index = moving ? world->moving.indices[i] : i;
        const world_instance *instance = pool_at(&world->instances, index);
        if (pool_is_live(&world->instances, index) && !instance->is_hidden &&
            moving == (instance->moving_place > 0))
            list->indices[list->count++] = index;
    }
    return GN_SUCCESS;
}

static ivec3 middle_anchor(const gn_world *world, const index_list *list) {
    dbox anchors = dbox_empty();
    for (uint32_t i = 0; i < list->count; i++)
        anchors = dbox_with_point(anchors, anchor_position(world->records[list->indices[i]].anchor));
    return anchor_near(dbox_centre(anchors));
}

static dbox bounds_of(const bvh_input *input) {
    box4 box = gn_run_of(input->items, input->count).bounds;
    return (dbox){dvec3_from_floats(box.lo), dvec3_from_floats(box.hi)};
}

static float widest_of(const bvh_input *input) {
    float widest = 0;
    for (const bvh_child *item = input->items; item < input->items + input->count; item++) {
        float width = (item->hi.x - item->lo.x) + (item->hi.y - item->lo.y) + (item->hi.z - item->lo.z);
        widest = width > widest ? width : widest;
    }
    return widest;
}

// The caller frees the items. Every world needs their bounds, whichever builders it has.
static gn_result find_items(const gn_world *world, const index_list *list, top_level *top, bvh_input *input) {
    uint32_t spare = top == &world->tops[TOP_STATIC]
                         ? SPARE_STATIC_ITEMS
                         : ITEMS_AN_INSTANCE * (MOVING_CROWD - min_u32(list->count, MOVING_CROWD));
    top->anchor = middle_anchor(world, list);
    TRY(gn_rebraid(world, list, top->anchor, spare, input));
    top->bounds = bounds_of(input);
    top->widest_item = widest_of(input);
    return gn_bound_translucency(world, list, input, top);
}

static bool must_build(const builder *b, const top_level *top) {
    return top->is_stale || (top->is_displaced && b->minds_displacement);
}

static gn_result build(gn_world *world, VkCommandBuffer commands, const index_list *list, top_level *top) {
    bvh_input input = {.width = bvh_width(world->g), .threads = world->threads};
    gn_result result = top->is_stale ? find_items(world, list, top, &input) : GN_SUCCESS;
    for (uint32_t i = 0; i < world->builder_count && result == GN_SUCCESS; i++)
        if (must_build(world->builders[i], top))
            result = world->builders[i]->build_tlas(world, commands, list, &input, top);
    gn_host_free(world->g, input.items);
    return result;
}

gn_result gn_build_top_levels(gn_world *world, VkCommandBuffer commands) {
    for (int level = 0; level < TOP_LEVELS; level++) {
        top_level *top = &world->tops[level];
        bool is_needed = false;
        for (uint32_t i = 0; i < world->builder_count; i++)
            is_needed |= must_build(world->builders[i], top);
        if (!is_needed)
            continue;
        index_list list;
        TRY(list_instances(world, level, &list));
        top->count = list.count;
        gn_result result = list.count > 0 ? build(world, commands, &list, top)
                                          : gn_bound_translucency(world, &list, &(bvh_input){0}, top);
        gn_host_free(world->g, list.indices);
        TRY(result);
        top->is_stale = top->is_displaced = false;
    }
    return GN_SUCCESS;
}
