// The trees over the static and the moving instances. Each has an anchor of its own, so a camera that travels
// rebuilds neither.
#include "world/bvh/rebraid.h"
#include "world/bvh/sah.h"
#include "world/driver/structures.h"

// How far instances are opened. An item takes under a microsecond to build, which the moving level pays in
// each frame: it opens only with the time that a crowd of instances would have taken.
#define SPARE_STATIC_ITEMS 131072
#define MOVING_CROWD 256
#define ITEMS_AN_INSTANCE 2

// The instances of one top level that can be hit. The caller frees `indices`.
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

static dbox bounds_of(const tree_input *input) {
    box4 box = gn_run_of(input->items, input->count).bounds;
    return (dbox){dvec3_from_floats(box.lo), dvec3_from_floats(box.hi)};
}

static float widest_of(const tree_input *input) {
    float widest = 0;
    for (const tree_child *item = input->items; item < input->items + input->count; item++) {
        float width = (item->hi.x - item->lo.x) + (item->hi.y - item->lo.y) + (item->hi.z - item->lo.z);
        widest = width > widest ? width : widest;
    }
    return widest;
}

static gn_result upload_tree(gn_world *world, VkCommandBuffer commands, const tree_input *input,
                             top_level *top) {
    gpu *g = world->g;
    tree built;
    if (!gn_tree_build(g, input, &built))
        return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory for a tree of %u instances", input->count);
    VkDeviceSize size = built.child_count * sizeof(tree_child);
    top->root = built.root;
    top->levels = built.level_count;
    gn_result result = gn_gpu_reserve(g, size, &world->tree_bytes, &top->nodes);
    if (result == GN_SUCCESS)
        result = gn_gpu_upload(g, commands, top->nodes, 0, built.children, size);
    gn_host_free(g, built.children);
    return result;
}

static gn_result build_tree(gn_world *world, VkCommandBuffer commands, const index_list *list,
                            top_level *top) {
    tree_input input = {.width = tree_width(world->g), .threads = world->threads};
    uint32_t spare = top == &world->tops[TOP_STATIC]
                         ? SPARE_STATIC_ITEMS
                         : ITEMS_AN_INSTANCE * (MOVING_CROWD - min_u32(list->count, MOVING_CROWD));
    top->anchor = middle_anchor(world, list);
    TRY(gn_open_instances(world, list, top->anchor, spare, &input));
    top->bounds = bounds_of(&input);
    top->widest_item = widest_of(&input);
    gn_result result = world->has_trees ? upload_tree(world, commands, &input, top) : GN_SUCCESS;
    gn_host_free(world->g, input.items);
    return result;
}

static gn_result build(gn_world *world, VkCommandBuffer commands, const index_list *list, top_level *top) {
    top->count = list->count;
    if (list->count > 0 && top->is_tree_stale)
        TRY(build_tree(world, commands, list, top));
    top->is_tree_stale = false;
    if (list->count > 0 && world->tracer != GN_TRACER_BEAM)
        TRY(gn_build_top_structure(world, commands, list, top));
    top->is_structure_stale = false;
    return GN_SUCCESS;
}

gn_result gn_build_top_levels(gn_world *world, VkCommandBuffer commands) {
    for (int level = 0; level < TOP_LEVELS; level++) {
        top_level *top = &world->tops[level];
        if (!top->is_tree_stale && (!top->is_structure_stale || world->tracer == GN_TRACER_BEAM))
            continue;
        index_list list;
        TRY(list_instances(world, level, &list));
        gn_result result = build(world, commands, &list, top);
        gn_host_free(world->g, list.indices);
        TRY(result);
    }
    return GN_SUCCESS;
}
