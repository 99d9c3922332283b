// The steps that the parts of the dynamic BVH share.
#ifndef GNOMON_WORLD_TLAS_NODES_H
#define GNOMON_WORLD_TLAS_NODES_H

#include "world/bvh/sah.h"
#include "world/tlas/dynamic.h"

// A new node is empty and has no parent.
gn_result gn_new_node(dynamic_bvh *tree, uint32_t *node);
void gn_free_node(dynamic_bvh *tree, uint32_t node);
void gn_follow_anchor(dynamic_bvh *tree, uint32_t node);

// Sets a node's home from its children, and returns a child that stands for it until the tree is settled.
bvh_child gn_close_node(dynamic_bvh *tree, uint32_t node);

// Builds the treelet at a node again, whatever its area then. The tree need not be settled.
gn_result gn_rebalance(dynamic_bvh *tree, uint32_t root);

// The boxes are measured from the tree's anchor.
static inline dynamic_run *run_at(dynamic_bvh *tree, uint32_t node) {
    if (!is_same_anchor(node_at(tree, node)->anchor, tree->anchor))
        gn_follow_anchor(tree, node);
    return paged_at(&tree->runs, node);
}

static inline void loosen(dynamic_bvh *tree, uint32_t node) {
    for (; node && !node_at(tree, node)->is_loose; node = node_at(tree, node)->parent)
        node_at(tree, node)->is_loose = true;
}

// Stores a child, and tells it where it is.
static inline void put_child(dynamic_bvh *tree, uint32_t node, uint32_t place, uint32_t id, bvh_child child) {
    dynamic_run *run = run_at(tree, node);
    run->children[place] = child;
    run->ids[place] = id;
    if (is_item(&child))
        *paged_word(&tree->places, id) = node * BVH_MAX_WIDTH + place;
    else
        node_at(tree, id)->parent = node;
}

static inline void append_child(dynamic_bvh *tree, uint32_t node, uint32_t id, bvh_child child) {
    put_child(tree, node, node_at(tree, node)->count++, id, child);
    node_at(tree, node)->is_unsorted = true;
    node_at(tree, node)->items += is_item(&child) ? 1 : node_at(tree, id)->items;
}

static inline bvh_child joined(bvh_child a, const bvh_child *b) {
    a.lo = (vec3){a.lo.x < b->lo.x ? a.lo.x : b->lo.x, a.lo.y < b->lo.y ? a.lo.y : b->lo.y,
                  a.lo.z < b->lo.z ? a.lo.z : b->lo.z};
    a.hi = (vec3){a.hi.x > b->hi.x ? a.hi.x : b->hi.x, a.hi.y > b->hi.y ? a.hi.y : b->hi.y,
                  a.hi.z > b->hi.z ? a.hi.z : b->hi.z};
    return a;
}

// Returns a child with the box and the tags of a run of at least one.
static inline bvh_child child_around(const bvh_child *children, uint32_t count) {
    bvh_child around = children[0];
    for (uint32_t i = 1; i < count; i++) {
        around = joined(around, &children[i]);
        around.tag |= children[i].tag;
    }
    around.tag &= ~TAG_INSTANCE;
    return around;
}

#endif
