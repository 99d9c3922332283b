// Builds a dynamic BVH, or one treelet of it again. A treelet is a node and some of those below it, as in
// Karras and Aila (2013). Ours have hundreds of leaves, so they are built by the SAH and not by a search.
#include "world/tlas/nodes.h"

// These are the children that a build starts from: items, or nodes that stay as they are.
typedef struct leaves {
    bvh_child *children;
    uint32_t *ids;
    uint32_t count;
} leaves;

// Each leaf goes to the builder as an item that refers to its place in `from`.
static gn_result build_over(const dynamic_bvh *tree, const leaves *from, bvh_input input, wide_bvh *built) {
    input.width = tree->width;
    input.count = from->count;
    TRY(gn_host_new(tree->g, &input.items, from->count, sizeof *input.items));
    for (uint32_t i = 0; i < from->count; i++)
        input.items[i] = (bvh_child){from->children[i].lo, i, from->children[i].hi, TAG_INSTANCE};
    bool is_built = gn_build_bvh(tree->g, &input, built);
    gn_host_free(tree->g, input.items);
    return is_built
               ? GN_SUCCESS
               : GPU_FAIL(tree->g, GN_ERROR_HOST_MEMORY, "out of memory for a TLAS of %u parts", from->count);
}

// Gives an empty node the children that one of a built tree has, with all below them.
// NOLINTNEXTLINE(misc-no-recursion): at most BVH_MAX_DEPTH deep
static gn_result adopt(dynamic_bvh *tree, uint32_t node, const wide_bvh *built, uint32_t reference,
                       const leaves *from) {
    const bvh_child *children = built->children + REFERENCE_FIRST(reference);
    for (const bvh_child *c = children; c < children + REFERENCE_COUNT(reference); c++) {
        if (is_item(c)) {
            append_child(tree, node, from->ids[c->reference], from->children[c->reference]);
            continue;
        }
        uint32_t below;
        TRY(gn_new_node(tree, &below));
        TRY(adopt(tree, below, built, c->reference, from));
        append_child(tree, node, below, *c);
    }
    bvh_child box = gn_close_node(tree, node);
    node_at(tree, node)->area = child_area(&box);
    return GN_SUCCESS;
}

gn_result gn_dynamic_build(dynamic_bvh *tree, const bvh_input *input, uint32_t *ids) {
    tree->root = tree->node_end = tree->first_free = 0;
    if (input->count == 0)
        return GN_SUCCESS;
    leaves from = {input->items, ids, input->count};
    for (uint32_t i = 0; i < from.count; i++)
        TRY(paged_reserve(tree->g, &tree->places, ids[i] + 1));
    TRY(gn_new_node(tree, &tree->root));
    wide_bvh built;
    TRY(build_over(tree, &from, *input, &built));
    gn_result result = adopt(tree, tree->root, &built, built.root, &from);
    gn_host_free(tree->g, built.children);
    return result;
}

typedef struct treelet {
    bvh_child children[TREELET_LEAVES];
    uint32_t ids[TREELET_LEAVES], count, most_leaves;
    uint32_t opened[TREELET_LEAVES], opened_count; // the nodes below its root
    double area;                                   // theirs
} treelet;

// A small subtree is better built with its neighbours.
static uint32_t most_worn(const dynamic_bvh *tree, uint32_t most_leaves) {
    uint32_t node = tree->root;
    for (float need = node_at(tree, node)->greatest_need; node_at(tree, node)->own_need < need;) {
        const dynamic_run *run = stored_run(tree, node);
        uint32_t place = 0;
        while (is_item(&run->children[place]) || node_at(tree, run->ids[place])->greatest_need < need)
            place++;
        node = run->ids[place];
    }
    while (node != tree->root && node_at(tree, node_at(tree, node)->parent)->items < most_leaves)
        node = node_at(tree, node)->parent;
    return node;
}

// The node's first child takes `place`. The node is settled again, since it is no longer worn.
static void take_children(dynamic_bvh *tree, uint32_t node, uint32_t place, treelet *t) {
    const dynamic_run *run = run_at(tree, node);
    for (uint32_t i = 0; i < node_at(tree, node)->count; i++) {
        uint32_t to = i == 0 ? place : t->count++;
        t->children[to] = run->children[i];
        t->ids[to] = run->ids[i];
    }
    node_at(tree, node)->wear = 0;
    node_at(tree, node)->arrivals = 0;
    loosen(tree, node);
}

// Opens the nodes of `least` area or more that fit, and returns the largest area left, or -1.
static float open_nodes(dynamic_bvh *tree, treelet *t, float least) {
    float largest = -1;
    for (uint32_t i = 0; i < t->count;) {
        uint32_t node = t->ids[i];
        bool fits = !is_item(&t->children[i]) && t->count + node_at(tree, node)->count <= t->most_leaves;
        float area = fits ? child_area(&t->children[i]) : -1;
        if (area >= least) {
            t->area += area;
            t->opened[t->opened_count++] = node;
            take_children(tree, node, i, t);
        } else {
            largest = area > largest ? area : largest;
            i++;
        }
    }
    return largest;
}

static double inner_area(const wide_bvh *built) {
    double area = 0;
    for (const bvh_child *c = built->children; c < built->children + built->child_count; c++)
        area += is_item(c) ? 0 : child_area(c);
    return area;
}

static gn_result rebuild(dynamic_bvh *tree, uint32_t root, treelet *t) {
    take_children(tree, root, t->count++, t);
    for (float least = INFINITY; least >= 0;)
        least = open_nodes(tree, t, least) / 2;
    leaves from = {t->children, t->ids, t->count};
    wide_bvh built;
    TRY(build_over(tree, &from, (bvh_input){.threads = 1}, &built));
    gn_result result = GN_SUCCESS;
    if (inner_area(&built) < t->area) {
        for (uint32_t i = 0; i < t->opened_count; i++)
            gn_free_node(tree, t->opened[i]);
        node_at(tree, root)->count = 0;
        node_at(tree, root)->items = 0;
        result = adopt(tree, root, &built, built.root, &from);
    }
    gn_host_free(tree->g, built.children);
    return result;
}

// The new treelet is kept if its area is less than the old one's plus `allowance`.
static gn_result rebuild_at(dynamic_bvh *tree, uint32_t root, uint32_t most_leaves, double allowance) {
    treelet *t;
    TRY(gn_host_new(tree->g, &t, 1, sizeof *t));
    t->most_leaves = most_leaves;
    t->area = allowance;
    gn_result result = rebuild(tree, root, t);
    gn_host_free(tree->g, t);
    return result;
}

gn_result gn_dynamic_improve(dynamic_bvh *tree, uint32_t most_leaves) {
    return rebuild_at(tree, most_worn(tree, most_leaves), most_leaves, 0);
}

gn_result gn_rebalance(dynamic_bvh *tree, uint32_t root) {
    return rebuild_at(tree, root, SMALL_TREELET_LEAVES, INFINITY);
}
