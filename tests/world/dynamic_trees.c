// Tests the BVH that changes in place, without a device.
#include "boxes.h"
#include "world/tlas/nodes.h"
#include "world/tlas/shift.h"

#define MOST_ITEMS 20000

// The items are kept here too, as measured from the anchor 0. One that the tree lacks has no tag.
typedef struct model {
    dynamic_bvh tree;
    bvh_child items[MOST_ITEMS + 1];
    uint8_t visits[MOST_ITEMS + 1];
} model;

static model *model_new(uint32_t width) {
    model *m = zeroed(1, sizeof *m);
    m->tree = gn_dynamic_new(&host, width);
    return m;
}

static void model_free(model *m) {
    gn_dynamic_free(&m->tree);
    free(m);
}

static void drop(model *m, uint32_t id) {
    if (m->items[id].tag)
        gn_dynamic_remove(&m->tree, id);
    m->items[id].tag = 0;
}

static void put(model *m, uint32_t id, bvh_child item) {
    bvh_child shifted = shifted_child(item, shift_between((ivec3){0, 0, 0}, m->tree.anchor));
    if (!m->items[id].tag || !gn_dynamic_move(&m->tree, id, &shifted)) {
        drop(m, id);
        assert_int_equal(gn_dynamic_insert(&m->tree, id, &shifted), GN_SUCCESS);
    }
    m->items[id] = item;
}

static void end_frame(model *m) {
    gn_dynamic_settle(&m->tree);
    if (dynamic_is_worn(&m->tree))
        assert_int_equal(gn_dynamic_improve(&m->tree, TREELET_LEAVES), GN_SUCCESS);
    gn_dynamic_settle(&m->tree);
}

// Checks a subtree, and returns the box and the tags of its items. It adds its nodes' areas to `cost`.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bvh_child check_node(model *m, uint32_t node, uint32_t depth, double *cost) {
    const dynamic_node *n = node_at(&m->tree, node);
    const dynamic_run *run = stored_run(&m->tree, node);
    assert_in_range(n->count, depth > 1 ? 2 : 1, m->tree.width);
    assert_in_range(depth, 1, dynamic_height(&m->tree));
    bvh_child below[BVH_MAX_WIDTH] = {0};
    for (uint32_t i = 0; i < n->count; i++) {
        const bvh_child *child = &run->children[i];
        uint32_t id = run->ids[i];
        below[i] = is_item(child) ? m->items[id] : check_node(m, id, depth + 1, cost);
        dvec3 shift = dvec3_scale(anchor_position(n->anchor), -1);
        assert_true(holds(child, dbox_sum(box_of(&below[i]), (dbox){shift, shift})));
        assert_int_equal(child->tag, below[i].tag);
        assert_int_equal(child->reference, is_item(child) ? below[i].reference : reference_to(&m->tree, id));
        m->visits[is_item(child) ? id : 0]++;
        *cost += is_item(child) ? 0 : child_area(child);
    }
    return child_around(below, n->count);
}

// Returns the sum of the nodes' areas, which is what a walk costs.
static double check(model *m) {
    memset(m->visits, 0, sizeof m->visits);
    double cost = 0;
    if (m->tree.root) {
        bvh_child whole = check_node(m, m->tree.root, 1, &cost);
        cost += child_area(&whole);
    }
    for (uint32_t id = 1; id <= MOST_ITEMS; id++)
        assert_int_equal(m->visits[id], m->items[id].tag != 0);
    assert_in_range(dynamic_height(&m->tree), 0, BVH_MAX_DEPTH);
    return cost;
}

static void build_afresh(model *m) {
    bvh_input input = {.items = zeroed(MOST_ITEMS, sizeof(bvh_child)), .threads = 1};
    uint32_t *ids = zeroed(MOST_ITEMS, sizeof *ids);
    for (uint32_t id = 1; id <= MOST_ITEMS; id++) {
        input.items[input.count] = m->items[id];
        ids[input.count] = id;
        input.count += m->items[id].tag != 0;
    }
    m->tree.anchor = (ivec3){0, 0, 0};
    assert_int_equal(gn_dynamic_build(&m->tree, &input, ids), GN_SUCCESS);
    gn_dynamic_settle(&m->tree);
    free(input.items);
    free(ids);
}

// The tree grows, and shrinks to nothing, twice.
static void churn(layout kind, uint32_t width) {
    model *m = model_new(width);
    rng random = {width};
    for (uint32_t frame = 0; frame < 120; frame++) {
        bool grows = frame / 30 % 2 == 0;
        for (uint32_t i = rng_below(&random, 100); i > 0; i--) {
            uint32_t id = 1 + rng_below(&random, 1000);
            if (rng_below(&random, 8) < (grows ? 7 : 1))
                put(m, id, item_of(kind, id + rng_below(&random, 2), &random));
            else
                drop(m, id);
        }
        for (uint32_t id = 1; frame % 60 == 59 && id <= 1000; id++)
            drop(m, id);
        m->tree.anchor.y += frame % 7 == 0;
        end_frame(m);
        assert_true(kind == EXPONENTIAL || dynamic_height(&m->tree) <= 24);
        if (frame == 75 || dynamic_is_too_deep(&m->tree))
            build_afresh(m);
        if (frame % 4 == 3)
            check(m);
    }
    assert_int_equal(m->tree.root, 0);
    assert_in_range(m->tree.node_end, 1, 1000);
    model_free(m);
}

TEST(through_any_changes_each_item_is_reached_once_through_boxes_that_hold_it) {
    for (int kind = 0; kind < LAYOUT_COUNT; kind++)
        for (uint32_t width = 4; width <= BVH_MAX_WIDTH; width *= 2)
            churn((layout)kind, width);
}

static bvh_child standing_at(uint32_t id, double x, double z, double size) {
    return (bvh_child){vec3_rounded((dvec3){x - size, 0, z - size}), id,
                       vec3_rounded((dvec3){x + size, 2 * size, z + size}), id | TAG_SOLID};
}

static void assert_nearly_fresh(const char *name, model *m) {
    double worn = check(m);
    build_afresh(m);
    double ratio = worn / check(m);
    print_message("%s, %u wide: %.3f times the cost of a fresh tree\n", name, m->tree.width, ratio);
    assert_true(ratio < 1.3);
    model_free(m);
}

// Each frame drops the oldest cell, and loads another ahead.
TEST(a_streamed_tree_stays_nearly_as_good_as_a_fresh_one) {
    for (uint32_t width = 8; width <= BVH_MAX_WIDTH; width *= 4) {
        model *m = model_new(width);
        rng random = {1};
        for (uint32_t cell = 0; cell < 500; cell++) {
            uint32_t row = cell / 10;
            for (uint32_t i = 0; i < 100; i++) {
                uint32_t id = 1 + (100 * cell + i) % MOST_ITEMS;
                drop(m, id);
                put(m, id,
                    standing_at(id, 50 * (row + rng_between(&random, 0, 1)),
                                50 * (cell % 10 + rng_between(&random, 0, 1)), i % 20 ? 1 : 8));
            }
            end_frame(m);
        }
        assert_nearly_fresh("streamed", m);
    }
}

TEST(a_crowd_that_mingles_keeps_a_good_tree) {
    model *m = model_new(BVH_MAX_WIDTH);
    for (uint32_t frame = 0; frame < 300; frame++) {
        rng random = {2};
        for (uint32_t id = 1; id <= 5000; id++) {
            double x = rng_between(&random, 0, 200) + rng_between(&random, -0.1, 0.1) * frame;
            put(m, id,
                standing_at(id, x, rng_between(&random, 0, 200) + rng_between(&random, -0.1, 0.1) * frame,
                            0.5));
        }
        end_frame(m);
    }
    assert_nearly_fresh("mingling", m);
}

// Each row is inserted in order, and the tree has no time to improve.
TEST(fences_and_fields_leave_a_tree_shallow) {
    for (uint32_t width = 4; width <= BVH_MAX_WIDTH; width *= 2) {
        for (uint32_t row = 64; row <= 4096; row *= 8) {
            model *m = model_new(width);
            rng random = {3};
            for (uint32_t id = 4097; id <= MOST_ITEMS; id++)
                m->items[id] =
                    standing_at(id, rng_between(&random, -3000, 0), rng_between(&random, 0, 3000), 1);
            build_afresh(m);
            for (uint32_t id = 1; id <= 4096; id++)
                put(m, id, standing_at(id, 0.5 * (id % row), 0.5 * (uint32_t)(id / row), 0.25));
            gn_dynamic_settle(&m->tree);
            assert_in_range(dynamic_height(&m->tree), 1, 20);
            check(m);
            model_free(m);
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(through_any_changes_each_item_is_reached_once_through_boxes_that_hold_it),
        cmocka_unit_test(a_streamed_tree_stays_nearly_as_good_as_a_fresh_one),
        cmocka_unit_test(fences_and_fields_leave_a_tree_shallow),
        cmocka_unit_test(a_crowd_that_mingles_keeps_a_good_tree),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
