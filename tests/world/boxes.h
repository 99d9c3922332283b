// Boxes to build BVHs over, and a walk that checks a built one.
#ifndef GNOMON_TESTS_BOXES_H
#define GNOMON_TESTS_BOXES_H

#include "base/random.h"
#include "support/unit.h"
#include "world/bvh/bvh.h"

static const gpu host; // allocates with malloc

typedef enum layout {
    SCATTERED,
    ALL_ALIKE,
    STACKED,     // wide sheets, a hair apart
    EXPONENTIAL, // each would be peeled off alone
    HUGE_AND_TINY,
    LAYOUT_COUNT
} layout;

static inline bvh_child item_of(layout kind, uint32_t index, rng *random) {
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
static inline bvh_input input_of(layout kind, uint32_t count, uint32_t width, bool has_leaves) {
    bvh_input input = {zeroed(count, sizeof(bvh_child)), count, width, has_leaves, 1};
    rng random = {count};
    for (uint32_t i = 0; i < count; i++)
        input.items[i] = item_of(kind, i, &random);
    return input;
}

static inline wide_bvh build(const bvh_input *input) {
    wide_bvh built;
    assert_true(gn_build_bvh(&host, input, &built));
    return built;
}

static inline bool holds(const bvh_child *outer, dbox inner) {
    return outer->lo.x <= inner.lo.x && outer->lo.y <= inner.lo.y && outer->lo.z <= inner.lo.z &&
           outer->hi.x >= inner.hi.x && outer->hi.y >= inner.hi.y && outer->hi.z >= inner.hi.z;
}

static inline dbox box_of(const bvh_child *child) {
    return (dbox){dvec3_from_vec3(child->lo), dvec3_from_vec3(child->hi)};
}

typedef struct census {
    const bvh_input *input;
    const wide_bvh *built;
    const affine *placement; // from the items to a `placed` box that must hold them
    uint8_t *visits;
} census;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static inline void visit(const census *c, const bvh_child *parent, const bvh_child *placed, uint32_t depth) {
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

static inline void assert_all_once(const uint8_t *visits, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(visits[i], 1);
}

#endif
