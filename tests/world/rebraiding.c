// Tests how instances are opened into the items of a TLAS, at once and bit by bit, without a device.
#include "boxes.h"
#include "world/bvh/sah.h"
#include "world/tlas/items.h"
#include "world/tlas/rebraid.h"

#define WIDTH 8

// A world with one mesh, and a static level that no builder is told about.
typedef struct yard {
    gn_world world;
    top_level *top;
    gn_mesh mesh;
    bvh_input triangles;
    wide_bvh built;
} yard;

// The mesh's first `kept` children are known.
static void open_yard(yard *y, layout kind, uint32_t kept) {
    *y = (yard){.world = {.g = (gpu *)&host,
                          .has_bvhs = true,
                          .meshes.elements.element_size = sizeof(world_mesh),
                          .instances.elements.element_size = sizeof(world_instance),
                          .placements.element_size = sizeof(placement),
                          .blocks.element_size = sizeof(instance_block),
                          .threads = 1,
                          .tops[TOP_STATIC] = gn_top_level_new(&host, WIDTH),
                          .tops[TOP_MOVING] = gn_top_level_new(&host, WIDTH)},
                .top = &y->world.tops[TOP_STATIC],
                .triangles = input_of(kind, 3000, WIDTH, true)};
    y->built = build(&y->triangles);
    box4 bounds = gn_run_of(y->triangles.items, y->triangles.count).bounds;
    assert_int_equal(gn_pool_add(&host, &y->world.meshes, &y->mesh.index, &y->mesh.generation), GN_SUCCESS);
    world_mesh *mesh = mesh_at(&y->world, y->mesh.index);
    mesh->bounds = (dbox){dvec3_from_floats(bounds.lo), dvec3_from_floats(bounds.hi)};
    mesh->root = y->built.root;
    mesh->children = y->built.children;
    mesh->child_count = min_u32(kept, y->built.child_count);
}

static void close_yard(yard *y) {
    gn_world *w = &y->world;
    for (int i = 0; i < TOP_LEVELS; i++)
        gn_top_level_free(w->g, &w->tops[i]);
    paged_free(&host, &w->meshes.elements);
    paged_free(&host, &w->instances.elements);
    paged_free(&host, &w->placements);
    paged_free(&host, &w->blocks);
    free(w->changed_blocks.indices);
    free(y->built.children);
    free(y->triangles.items);
}

// Adds a turned and mirrored instance, which is not seated yet.
static uint32_t add(yard *y, double scale) {
    affine turned =
        affine_from_trs((dvec3){67, 4, 5}, (dquat){1, 2, 3, 4}, dvec3_scale((dvec3){1, -2, 0.5}, scale));
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = y->mesh;
    desc.mask = 5;
    memcpy(desc.world_from_object, turned.m, sizeof turned.m);
    gn_instance added;
    assert_int_equal(gn_add_instance(&y->world, &desc, &added), GN_SUCCESS);
    assert_int_equal(gn_reserve_top_levels(&y->world, 1), GN_SUCCESS);
    instance_change change = {.index = added.index, .is_relinked = true};
    change.is_shown = gn_pose_instance(&y->world, added.index, &change.record);
    gn_change_members(&y->world, &change, 1);
    return added.index;
}

// Checks that an instance's items reach each triangle once, and counts them.
static uint32_t count_items(yard *y, uint32_t index) {
    census c = {&y->triangles, &y->built, &instance_at(&y->world, index)->world_from_object,
                zeroed(y->triangles.count, 1)};
    uint32_t count = 0;
    for (uint32_t id = placement_at(&y->world, index)->first_item; id; id = *next_item(y->top, id), count++) {
        bvh_child item = gn_dynamic_item(&y->top->tree, id);
        assert_int_equal(item.tag, index | TAG_SOLID | 5u << TAG_MASK_SHIFT);
        visit(&c, &item, &item, 0);
    }
    assert_all_once(c.visits, y->triangles.count);
    free(c.visits);
    return count;
}

static void summarise(yard *y) {
    gn_summarise_block(&y->world, 0);
    gn_summarise_level(&y->world, y->top);
}

static uint32_t add_bit_by_bit(yard *y, double scale, uint32_t spare) {
    uint32_t index = add(y, scale);
    assert_int_equal(gn_seat(&y->world, y->top, index), GN_SUCCESS);
    summarise(y);
    for (uint32_t calls = 0; gn_needs_rebraiding(y->top, spare); calls++) {
        uint32_t before = y->top->item_count;
        assert_int_equal(gn_rebraid_further(&y->world, y->top, spare), GN_SUCCESS);
        assert_in_range(y->top->item_count, 1, before + 300);
        assert_in_range(calls, 0, 20);
    }
    return index;
}

// Both ways of opening one instance must give from `least` to `most` items.
static void assert_opens_into(layout kind, uint32_t kept, uint32_t spare, uint32_t least, uint32_t most) {
    yard y;
    open_yard(&y, kind, kept);
    uint32_t index = add(&y, 1);
    assert_int_equal(gn_seat_afresh(&y.world, y.top, spare), GN_SUCCESS);
    assert_in_range(count_items(&y, index), least, most);
    summarise(&y);
    assert_false(gn_needs_rebraiding(y.top, spare));
    close_yard(&y);

    open_yard(&y, kind, kept);
    assert_in_range(count_items(&y, add_bit_by_bit(&y, 1, spare)), least, most);
    close_yard(&y);
}

TEST(opening_keeps_to_its_budget_and_reaches_each_triangle_once) {
    assert_opens_into(SCATTERED, UINT32_MAX, 0, 1, 1);
    assert_opens_into(SCATTERED, UINT32_MAX, 100, 94, 101);
    assert_opens_into(SCATTERED, UINT32_MAX, 9000, 3000 / 8, 3000 / 4);
    assert_opens_into(SCATTERED, 50, 9000, 30, 50);
    assert_opens_into(SCATTERED, 0, 9000, 1, 1);
}

TEST(a_node_whose_children_coincide_stays_closed) {
    assert_opens_into(STACKED, UINT32_MAX, 9000, 1, 1);
}

TEST(a_small_instance_gives_up_its_items_to_a_large_one_that_comes_later) {
    yard y;
    open_yard(&y, SCATTERED, UINT32_MAX);
    uint32_t small = add_bit_by_bit(&y, 1, 200);
    assert_in_range(count_items(&y, small), 194, 201);
    uint32_t large = add_bit_by_bit(&y, 100, 200);
    assert_int_equal(count_items(&y, small), 1);
    assert_in_range(count_items(&y, large), 194, 201);
    close_yard(&y);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_keeps_to_its_budget_and_reaches_each_triangle_once),
        cmocka_unit_test(a_node_whose_children_coincide_stays_closed),
        cmocka_unit_test(a_small_instance_gives_up_its_items_to_a_large_one_that_comes_later),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
