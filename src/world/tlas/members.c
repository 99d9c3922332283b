// Keeps each top level's members, and follows the instances that change.
#include "world/tlas/items.h"

gn_result gn_reserve_top_levels(gn_world *world, uint32_t count) {
    gpu *g = world->g;
    for (top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++) {
        TRY(paged_reserve(g, &top->members, top->count + count));
        TRY(index_list_reserve(g, &top->unseated, count));
        TRY(index_list_reserve(g, &top->changed_members, count));
    }
    return GN_SUCCESS;
}

static void put_member(gn_world *world, top_level *top, uint32_t place, uint32_t index) {
    *paged_word(&top->members, place) = index;
    placement_at(world, index)->member = place;
    top->changed_members.indices[top->changed_members.count++] = place;
}

static void leave(gn_world *world, uint32_t index, placement *p) {
    top_level *top = &world->tops[p->level - 1];
    gn_unseat(world, top, index);
    put_member(world, top, p->member, *paged_word(&top->members, --top->count));
    top->is_stale = true;
    p->level = 0;
}

static void join(gn_world *world, uint32_t index, uint8_t level) {
    top_level *top = &world->tops[level - 1];
    placement *p = placement_at(world, index);
    *p = (placement){.level = level};
    clear_seat(p);
    put_member(world, top, top->count++, index);
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

// The greatest sum along a column bounds how much the sum of a box's sides grows. With the rows', it bounds
// how much a length does.
static void measure(placement *p, const instance_record *record, const world_mesh *mesh) {
    dvec3 columns = {0, 0, 0};
    double longest_row = 0;
    for (int i = 0; i < 3; i++) {
        dvec3 row = dvec3_abs(row_direction(record->rows[i]));
        columns = dvec3_add(columns, row);
        longest_row = greater(longest_row, row.x + row.y + row.z);
    }
    double longest_column = greater(columns.x, greater(columns.y, columns.z));
    dbox box = posed_box(record, mesh->bounds);
    p->anchor = record->anchor;
    p->lo = vec3_rounded(box.lo);
    p->hi = vec3_rounded(box.hi);
    p->widest = (p->hi.x - p->lo.x) + (p->hi.y - p->lo.y) + (p->hi.z - p->lo.z);
    if (!mesh->deformable && mesh->widest_triangle * longest_column < p->widest)
        p->widest = (float)(mesh->widest_triangle * longest_column);
    p->longest_lift =
        (float)(lift_bound(mesh) * greater(longest_row, longest_column)) + 16 * record->inverse_rows[0].w;
}

static void change_placement(gn_world *world, const instance_change *c) {
    placement *p = placement_at(world, c->index);
    const world_instance *instance = instance_at(world, c->index);
    uint8_t level = c->is_shown ? 1 + (instance->is_moving ? TOP_MOVING : TOP_STATIC) : 0;
    if (p->level && p->level != level)
        leave(world, c->index, p);
    if (!level)
        return;
    top_level *top = &world->tops[level - 1];
    if (!p->level)
        join(world, c->index, level);
    else if (c->is_relinked)
        put_member(world, top, p->member, c->index);
    top->is_stale = true;
    measure(p, &c->record, mesh_at(world, instance->mesh));
    // A static instance with another mesh may have nodes to open, which seating it finds.
    if (p->is_opened || top->is_broken || (c->is_relinked && !instance->is_moving))
        gn_unseat(world, top, c->index);
}

// An instance that is one item stays in its nodes while it is near them.
static bool slide(const gn_world *world, top_level *top, uint32_t index, const placement *p) {
    bvh_child item = gn_whole_item(world, index, top->tree.anchor);
    return p->first_item && dims_light(item.tag) == p->dims_light &&
           (!world->has_bvhs || gn_dynamic_move(&top->tree, p->first_item, &item)) &&
           (!p->dims_light || gn_dynamic_move(&top->translucent, p->first_item, &item));
}

void gn_change_members(gn_world *world, const instance_change *changes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        change_placement(world, &changes[i]);
    for (const instance_change *c = changes; c < changes + count; c++) {
        const placement *p = placement_at(world, c->index);
        top_level *top = p->level ? &world->tops[p->level - 1] : NULL;
        if (top && !slide(world, top, c->index, p)) {
            gn_unseat(world, top, c->index);
            top->unseated.indices[top->unseated.count++] = c->index;
        }
    }
}

gn_result gn_displace_users(gn_world *world, uint32_t mesh) {
    for (uint32_t index = mesh_at(world, mesh)->first_user; index;
         index = instance_at(world, index)->next_user) {
        const placement *p = placement_at(world, index);
        if (!p->level)
            continue;
        top_level *top = &world->tops[p->level - 1];
        TRY(index_list_reserve(world->g, &top->changed_members, 1));
        put_member(world, top, p->member, index);
        top->is_displaced = true;
    }
    return GN_SUCCESS;
}
