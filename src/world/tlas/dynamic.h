// A wide BVH whose items can be inserted, moved and removed, each in about a microsecond. A walk costs the
// sum of the nodes' areas, and an item goes where it adds least to that. Changes still wear the tree, so the
// most worn treelet is built again now and then, by the builder that makes a fresh one.
//
// The caller numbers the items from 1. An item's tag must name an instance. After a call that fails, the tree
// can only be built again or freed.
#ifndef GNOMON_WORLD_TLAS_DYNAMIC_H
#define GNOMON_WORLD_TLAS_DYNAMIC_H

#include "base/prefetch.h"
#include "world/bvh/bvh.h"
#include "world/paged.h"

#define TREELET_LEAVES 640u // A treelet of this many takes up to half a millisecond.
#define SMALL_TREELET_LEAVES 320u

typedef struct dynamic_node {
    uint32_t parent; // It is 0 for the root. A free node holds the next free one.
    uint8_t count, height;
    bool is_loose;     // Something in or below it has changed since the tree was last settled.
    bool is_unsorted;  // Its children have changed.
    bool is_unsent;    // It, or something below it, has changed since the GPU was last given the tree.
    uint32_t items;    // below it
    uint32_t arrivals; // the items that have been inserted below it since it was built
    float area;        // when it was last settled
    float wear;        // This sums the changes to its children's areas since it was built.
    float own_need, greatest_need; // What building its treelet again may gain, and the most below it too.
    ivec3 anchor;                  // Its boxes follow the tree's anchor when they are next used.
    vec3 home_lo, home_hi;         // An item that moves within this box stays in the node.
} dynamic_node;

typedef struct dynamic_run {
    uint32_t ids[BVH_MAX_WIDTH]; // Each child is an item or a node.
    bvh_child children[];
} dynamic_run;

typedef struct dynamic_bvh {
    const gpu *g;
    uint32_t width;
    ivec3 anchor;      // Boxes are measured from here. The caller may change it at any time.
    paged nodes, runs; // by node, from 1
    paged places;      // Each item has its node times BVH_MAX_WIDTH, plus its place in that.
    uint32_t node_end; // No node above this has been used.
    uint32_t first_free;
    uint32_t root; // It is 0 if the tree is empty.
} dynamic_bvh;

dynamic_bvh gn_dynamic_new(const gpu *g, uint32_t width);
void gn_dynamic_free(dynamic_bvh *tree);

// Replaces the tree with one over `input`'s items, whose numbers are in `ids`. There may be none.
gn_result gn_dynamic_build(dynamic_bvh *tree, const bvh_input *input, uint32_t *ids);

gn_result gn_dynamic_insert(dynamic_bvh *tree, uint32_t id, const bvh_child *item);
void gn_dynamic_remove(dynamic_bvh *tree, uint32_t id);
bvh_child gn_dynamic_item(dynamic_bvh *tree, uint32_t id);

// Replaces an item where it is. Returns false, and does nothing, if it has left its node's surroundings.
bool gn_dynamic_move(dynamic_bvh *tree, uint32_t id, const bvh_child *item);

// Brings the boxes, tags and references above the changes up to date. Returns whether there were any.
bool gn_dynamic_settle(dynamic_bvh *tree);

// Builds the most worn treelet of a settled tree again. `most_leaves` is from the width to TREELET_LEAVES.
gn_result gn_dynamic_improve(dynamic_bvh *tree, uint32_t most_leaves);

static inline dynamic_node *node_at(const dynamic_bvh *tree, uint32_t node) {
    return paged_at(&tree->nodes, node);
}

// The boxes are measured from the node's own anchor.
static inline const dynamic_run *stored_run(const dynamic_bvh *tree, uint32_t node) {
    return paged_at(&tree->runs, node);
}

// Starts to fetch the memory that moving an item needs.
#define PREFETCH_ITEM(tree, id)                                                                   \
    do {                                                                                          \
        uint32_t place_ = *paged_word(&(tree)->places, id);                                       \
        PREFETCH(node_at(tree, place_ / BVH_MAX_WIDTH), 1);                                       \
        PREFETCH(&stored_run(tree, place_ / BVH_MAX_WIDTH)->children[place_ % BVH_MAX_WIDTH], 1); \
    } while (0)

static inline bool is_item(const bvh_child *child) {
    return (child->tag & TAG_INSTANCE) != 0;
}

// On the GPU, each node has room for `width` children.
static inline uint32_t first_child_of(const dynamic_bvh *tree, uint32_t node) {
    return (node - 1) * tree->width;
}

static inline uint32_t reference_to(const dynamic_bvh *tree, uint32_t node) {
    return REFERENCE(first_child_of(tree, node), node_at(tree, node)->count, 0u);
}

static inline uint32_t dynamic_root_reference(const dynamic_bvh *tree) {
    return tree->root ? reference_to(tree, tree->root) : 0;
}

static inline uint32_t dynamic_height(const dynamic_bvh *tree) {
    return tree->root ? node_at(tree, tree->root)->height : 0;
}

// Only a fresh tree has a bound on its depth. Boxes whose sizes differ by many orders can pass that.
static inline bool dynamic_is_too_deep(const dynamic_bvh *tree) {
    return dynamic_height(tree) > BVH_MAX_DEPTH;
}

static inline bool dynamic_is_worn(const dynamic_bvh *tree) {
    return tree->root && node_at(tree, tree->root)->greatest_need > 0;
}

#endif
