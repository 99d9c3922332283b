// Tests the BVH builder, without a device.
#include "boxes.h"
#include "world/bvh/sah.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#define COUNT 20000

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

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_reached_once_through_boxes_that_hold_it),
        cmocka_unit_test(threads_do_not_change_a_tree),
        cmocka_unit_test(a_build_has_no_more_threads_than_it_is_given),
        cmocka_unit_test(leaves_are_full_where_boxes_cannot_be_parted),
        cmocka_unit_test(a_leaf_does_not_span_two_distant_clusters),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
