#include "world/tlas/items.h"

#include "world/tlas/rebraid.h"
#include "world/tlas/shift.h"

bvh_child gn_whole_item(const gn_world *world, uint32_t index, ivec3 anchor) {
    const world_instance *instance = instance_at(world, index);
    const world_mesh *mesh = mesh_at(world, instance->mesh);
    const placement *p = placement_at(world, index);
    uint32_t kind = mesh->opacity == GN_OPACITY_TRANSLUCENT ? TAG_TRANSLUCENT : TAG_SOLID;
    if (mesh->is_fringed)
        kind = TAG_SOLID | TAG_FRINGED;
    bvh_child item = {p->lo, mesh->root, p->hi, index | kind | (uint32_t)instance->mask << TAG_MASK_SHIFT};
    return shifted_child(item, shift_between(p->anchor, anchor));
}

gn_result gn_insert_item(const gn_world *world, top_level *top, const bvh_child *item, uint32_t *id) {
    if (top->first_free_item) {
        *id = top->first_free_item;
        top->first_free_item = *next_item(top, *id);
    } else {
        TRY(paged_reserve(world->g, &top->next_items, top->item_end + 2));
        *id = ++top->item_end;
    }
    top->item_count++;
    if (world->has_bvhs)
        TRY(gn_dynamic_insert(&top->tree, *id, item));
    return dims_light(item->tag) ? gn_dynamic_insert(&top->translucent, *id, item) : GN_SUCCESS;
}

void gn_remove_item(const gn_world *world, top_level *top, const placement *owner, uint32_t id) {
    if (world->has_bvhs)
        gn_dynamic_remove(&top->tree, id);
    if (owner->dims_light)
        gn_dynamic_remove(&top->translucent, id);
    *next_item(top, id) = top->first_free_item;
    top->first_free_item = id;
    top->item_count--;
}

gn_result gn_seat(gn_world *world, top_level *top, uint32_t index) {
    placement *p = placement_at(world, index);
    bvh_child item = gn_whole_item(world, index, top->tree.anchor);
    TRY(gn_insert_item(world, top, &item, &p->first_item));
    *next_item(top, p->first_item) = 0;
    p->dims_light = dims_light(item.tag);
    p->largest_closed = top == &world->tops[TOP_STATIC] ? gn_area_to_open(world, &item, 0) : -1;
    return GN_SUCCESS;
}

void gn_unseat(gn_world *world, top_level *top, uint32_t index) {
    placement *p = placement_at(world, index);
    for (uint32_t id = p->first_item, next; id && !top->is_broken; id = next) {
        next = *next_item(top, id);
        gn_remove_item(world, top, p, id);
    }
    clear_seat(p);
}

// Numbers the items in order, and links each to its instance.
static void link_items(gn_world *world, top_level *top, const bvh_input *input, uint32_t *ids) {
    top->item_count = top->item_end = input->count;
    top->first_free_item = 0;
    for (uint32_t i = 0; i < input->count; i++) {
        const bvh_child *item = &input->items[i];
        placement *p = placement_at(world, item->tag & TAG_INSTANCE);
        *next_item(top, i + 1) = p->first_item;
        p->first_item = ids[i] = i + 1;
        p->dims_light = dims_light(item->tag);
        if (top == &world->tops[TOP_STATIC])
            p->largest_closed = fmaxf(p->largest_closed, gn_area_to_open(world, item, p->largest_closed));
    }
}

static gn_result build_trees(gn_world *world, top_level *top, bvh_input input, uint32_t *ids) {
    TRY(paged_reserve(world->g, &top->next_items, input.count + 1));
    link_items(world, top, &input, ids);
    if (world->has_bvhs)
        TRY(gn_dynamic_build(&top->tree, &input, ids));
    uint32_t dimming = 0;
    for (uint32_t i = 0; i < input.count; i++) {
        if (dims_light(input.items[i].tag)) {
            input.items[dimming] = input.items[i];
            ids[dimming++] = ids[i];
        }
    }
    input.count = dimming;
    return gn_dynamic_build(&top->translucent, &input, ids);
}

gn_result gn_seat_afresh(gn_world *world, top_level *top, uint32_t spare) {
    for (uint32_t i = 0; i < top->count; i++)
        clear_seat(placement_at(world, *paged_word(&top->members, i)));
    bvh_input input = {.threads = world->threads};
    uint32_t *ids = NULL;
    gn_result result = gn_rebraid(world, top, spare, &input);
    if (result == GN_SUCCESS)
        result = gn_host_new(world->g, &ids, input.count, sizeof *ids);
    if (result == GN_SUCCESS)
        result = build_trees(world, top, input, ids);
    gn_host_free(world->g, ids);
    gn_host_free(world->g, input.items);
    return result;
}
