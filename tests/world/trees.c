// Tests the BVH builder and re-braiding, without a device.
#include "base/random.h"
#include "support/unit.h"
#include "world/bvh/rebraid.h"
#include "world/bvh/sah.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#define COUNT 20000

static const gpu host; // allocates with malloc

typedef enum layout {
    SCATTERED,
    ALL_ALIKE,
    STACKED,     // wide sheets, a hair apart
    EXPONENTIAL, // each would be peeled off alone
    HUGE_AND_TINY,
    LAYOUT_COUNT
} layout;

static bvh_child item_of(layout kind, uint32_t index, rng *random) {
    dvec3 centre = {rng_between(random, -50, 50), rng_between(random, -50, 50), rng_between(random, -50, 50)};
    dvec3 half = {rng_between(random, 0, 1), rng_between(random, 0, 1), rng_between(random, 0, 1)};
    if (kind == ALL_ALIKE)
        centre = half = (dvec3){1, 0, 2};
    if (kind == STACKED) {
        centre = (dvec3){0, 0, index * 1e-7};
        half = (dvec3){9, 9, 0};
    }
    if (kind == EXPONENTIAL)
        centre = half = dvec3_scale((dvec3){1, 1, 1}, exp2(index % 240 - 120.0));
    if (kind == HUGE_AND_TINY)
        half = dvec3_scale(half, index % 1000 ? 1e-3 : 1e18);
    return (bvh_child){vec3_rounded(dvec3_sub(centre, half)), index, vec3_rounded(dvec3_add(centre, half)),
                       (index + 1) | 1u << (TAG_MASK_SHIFT + index % 8)};
}

// Free its items.
static bvh_input input_of(layout kind, uint32_t count, uint32_t width, bool has_leaves) {
    bvh_input input = {zeroed(count, sizeof(bvh_child)), count, width, has_leaves, 1};
    rng random = {count};
    for (uint32_t i = 0; i < count; i++)
        input.items[i] = item_of(kind, i, &random);
    return input;
}

static wide_bvh build(const bvh_input *input) {
    wide_bvh built;
    assert_true(gn_build_bvh(&host, input, &built));
    return built;
}

static bool holds(const bvh_child *outer, dbox inner) {
    return outer->lo.x <= inner.lo.x && outer->lo.y <= inner.lo.y && outer->lo.z <= inner.lo.z &&
           outer->hi.x >= inner.hi.x && outer->hi.y >= inner.hi.y && outer->hi.z >= inner.hi.z;
}

static dbox box_of(const bvh_child *child) {
    return (dbox){dvec3_from_vec3(child->lo), dvec3_from_vec3(child->hi)};
}

typedef struct census {
    const bvh_input *input;
    const wide_bvh *built;
    const affine *placement; // from the items to a `placed` box that must hold them
    uint8_t *visits;
} census;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void visit(const census *c, const bvh_child *parent, const bvh_child *placed, uint32_t depth) {
    bool has_leaves = c->input->has_leaves, is_leaf = REFERENCE_IS_LEAF(parent->reference);
    const bvh_child *run =
        (is_leaf ? c->input->items : c->built->children) + REFERENCE_FIRST(parent->reference);
    assert_in_range(REFERENCE_COUNT(parent->reference), 1, c->input->width);
    assert_in_range(depth, 0, BVH_MAX_DEPTH - 1);
    for (const bvh_child *child = run; child < run + REFERENCE_COUNT(parent->reference); child++) {
        assert_true(depth == 0 || holds(parent, box_of(child)));
        assert_true(has_leaves || depth == 0 || (child->tag & ~TAG_INSTANCE & ~parent->tag) == 0);
        if (has_leaves ? is_leaf : (child->tag & TAG_INSTANCE) != 0) {
            assert_true(!placed || holds(placed, dbox_mapped(box_of(child), c->placement)));
            c->visits[child->reference]++;
        } else {
            visit(c, child, placed, depth + 1);
        }
    }
}

static void assert_all_once(const uint8_t *visits, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(visits[i], 1);
}

static void check_tree(bvh_input input) {
    wide_bvh built = build(&input);
    census c = {&input, &built, NULL, zeroed(input.count, 1)};
    visit(&c, &(bvh_child){.reference = built.root}, NULL, 0);
    assert_all_once(c.visits, input.count);
    free(c.visits);
    free(built.children);
    free(input.items);
}

TEST(every_item_is_reached_once_through_boxes_that_hold_it) {
    static const uint32_t counts[] = {1, 2, 3, 8, 9, 32, 33, 1025, COUNT};
    for (int kind = 0; kind < LAYOUT_COUNT; kind++)
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            for (uint32_t width = 4; width <= BVH_MAX_WIDTH; width *= 2) {
                check_tree(input_of((layout)kind, counts[i], width, true));
                check_tree(input_of((layout)kind, counts[i], width, false));
            }
}

static void assert_same_on_threads(layout kind) {
    bvh_input inputs[2] = {input_of(kind, COUNT, 32, true), input_of(kind, COUNT, 32, true)};
    inputs[1].threads = 3;
    wide_bvh trees[2] = {build(&inputs[0]), build(&inputs[1])};
    assert_int_equal(trees[0].child_count, trees[1].child_count);
    assert_memory_equal(trees[0].children, trees[1].children, trees[0].child_count * sizeof(bvh_child));
    assert_memory_equal(inputs[0].items, inputs[1].items, COUNT * sizeof(bvh_child));
    for (int i = 0; i < 2; i++) {
        free(trees[i].children);
        free(inputs[i].items);
    }
}

TEST(threads_do_not_change_a_tree) {
    for (int kind = 0; kind < LAYOUT_COUNT; kind++)
        assert_same_on_threads((layout)kind);
}

// A thread counts from its first allocation until it ends.
typedef struct thread_census {
    pthread_key_t is_counted;
    atomic_uint alive, most;
} thread_census;

static void count_thread_out(void *threads) {
    ((thread_census *)threads)->alive--;
}

static void *allocate_counting_threads(void *user, size_t size, size_t alignment,
                                       VkSystemAllocationScope scope) {
    (void)alignment, (void)scope;
    thread_census *threads = user;
    if (!pthread_getspecific(threads->is_counted)) {
        (void)pthread_setspecific(threads->is_counted, threads);
        unsigned alive = ++threads->alive, most = threads->most;
        while (most < alive && !atomic_compare_exchange_weak(&threads->most, &most, alive))
            continue;
    }
    // The other threads get a turn, even on one core.
    (void)nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    return malloc(size);
}

static void free_plainly(void *user, void *memory) {
    (void)user;
    free(memory);
}

TEST(a_build_has_no_more_threads_than_it_is_given) {
    for (uint32_t given = 1; given <= 3; given++) {
        thread_census threads = {0};
        assert_int_equal(pthread_key_create(&threads.is_counted, count_thread_out), 0);
        VkAllocationCallbacks allocator = {&threads, allocate_counting_threads, .pfnFree = free_plainly};
        bvh_input input = input_of(SCATTERED, 3 * COUNT, 4, true);
        input.threads = given;
        wide_bvh built;
        assert_true(gn_build_bvh(&(gpu){.host.host_allocator = &allocator}, &input, &built));
        assert_in_range(threads.most, min_u32(given, 2), given);
        assert_int_equal(pthread_key_delete(threads.is_counted), 0);
        free(built.children);
        free(input.items);
    }
}

// A ray must then visit every leaf.
TEST(leaves_are_full_where_boxes_cannot_be_parted) {
    bvh_input input = input_of(STACKED, COUNT, 8, true);
    wide_bvh built = build(&input);
    uint32_t leaves = 0;
    for (uint32_t i = 0; i < built.child_count; i++)
        leaves += REFERENCE_IS_LEAF(built.children[i].reference);
    assert_int_equal(leaves, COUNT / 8);
    free(built.children);
    free(input.items);
}

TEST(a_leaf_does_not_span_two_distant_clusters) {
    bvh_input input = input_of(ALL_ALIKE, 20, 32, true);
    for (uint32_t i = 0; i < input.count; i += 2) {
        input.items[i].lo.x += 100;
        input.items[i].hi.x += 100;
    }
    wide_bvh built = build(&input);
    assert_int_equal(built.child_count, 2);
    for (uint32_t i = 0; i < 2; i++)
        assert_near(built.children[i].hi.x - built.children[i].lo.x, 2, 0);
    free(built.children);
    free(input.items);
}

// Opens one turned instance of a mesh whose first `kept` children are known, and gives the count of items.
static uint32_t count_opened(layout kind, uint32_t kept, uint32_t spare) {
    bvh_input triangles = input_of(kind, 3000, 8, true), items = {0};
    wide_bvh built = build(&triangles);
    box4 bounds = gn_run_of(triangles.items, triangles.count).bounds;
    world_mesh mesh = {.bounds = {dvec3_from_floats(bounds.lo), dvec3_from_floats(bounds.hi)},
                       .root = built.root,
                       .children = built.children,
                       .child_count = min_u32(kept, built.child_count)};
    world_instance instances[2] = {[1].mask = 5};
    instance_record records[2] = {[1] = {.anchor = {1, 0, 0}, .inverse_rows[0].w = 1e-4f}};
    affine turned = affine_from_trs((dvec3){3, 4, 5}, (dquat){1, 2, 3, 4}, (dvec3){1, -2, 0.5});
    affine_to_rows(&turned, (dvec3){0, 0, 0}, records[1].rows);
    turned.m[0][3] += ANCHOR_CELL;
    gn_world world = {.g = (gpu *)&host,
                      .meshes = {.elements = (void *)&mesh, .element_size = sizeof mesh},
                      .instances = {.elements = (void *)instances, .element_size = sizeof *instances},
                      .records = records};
    index_list list = {.indices = (uint32_t[]){1}, .count = 1};
    assert_int_equal(gn_rebraid(&world, &list, (ivec3){0, 0, 0}, spare, &items), GN_SUCCESS);

    census c = {&triangles, &built, &turned, zeroed(triangles.count, 1)};
    for (uint32_t i = 0; i < items.count; i++) {
        assert_int_equal(items.items[i].tag, 1 | TAG_SOLID | 5u << TAG_MASK_SHIFT);
        visit(&c, &items.items[i], &items.items[i], 0);
    }
    assert_all_once(c.visits, triangles.count);
    free(c.visits);
    free(items.items);
    free(built.children);
    free(triangles.items);
    return items.count;
}

TEST(opening_keeps_to_its_budget_and_reaches_each_triangle_once) {
    assert_int_equal(count_opened(SCATTERED, UINT32_MAX, 0), 1);
    assert_in_range(count_opened(SCATTERED, UINT32_MAX, 100), 94, 101);
    assert_in_range(count_opened(SCATTERED, UINT32_MAX, 9000), 3000 / 8, 3000 / 4);
    assert_in_range(count_opened(SCATTERED, 50, 9000), 30, 50);
    assert_int_equal(count_opened(SCATTERED, 0, 9000), 1);
}

TEST(a_node_whose_children_coincide_stays_closed) {
    assert_int_equal(count_opened(STACKED, UINT32_MAX, 9000), 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_reached_once_through_boxes_that_hold_it),
        cmocka_unit_test(threads_do_not_change_a_tree),
        cmocka_unit_test(a_build_has_no_more_threads_than_it_is_given),
        cmocka_unit_test(leaves_are_full_where_boxes_cannot_be_parted),
        cmocka_unit_test(a_leaf_does_not_span_two_distant_clusters),
        cmocka_unit_test(opening_keeps_to_its_budget_and_reaches_each_triangle_once),
        cmocka_unit_test(a_node_whose_children_coincide_stays_closed),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
