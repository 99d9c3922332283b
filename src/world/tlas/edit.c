// Inserts, moves and removes the items of a dynamic BVH.
#include "base/random.h"
#include "world/tlas/nodes.h"

static uint32_t place_in_parent(dynamic_bvh *tree, uint32_t node) {
    const dynamic_run *run = run_at(tree, node_at(tree, node)->parent);
    uint32_t place = 0;
    while (run->ids[place] != node || is_item(&run->children[place]))
        place++;
    return place;
}

// An item either takes a free place in a node, or is paired with one of its children in a new node.
typedef struct seat {
    uint32_t node, partner;
    float cost; // the area that the tree's nodes gain
} seat;

#define NO_PARTNER UINT32_MAX
#define MOST_DETOURS 8 // Searching more branches gives no better tree.
#define LEAVES_AN_ARRIVAL 2

typedef struct seat_search {
    dynamic_bvh *tree;
    const bvh_child *item;
    uint32_t detours_left;
    seat best;
    rng ties;
} seat_search;

// This is a branch and bound, as in Bittner, Hapala and Havran (2013). `inherited` is the area that the node
// and those above it gain, and `area` is the node's then. A free place costs its share of that.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void search_below(seat_search *s, uint32_t node, float inherited, float area) {
    const dynamic_run *run = run_at(s->tree, node);
    uint32_t count = node_at(s->tree, node)->count, inner = 0;
    if (count < s->tree->width) {
        float cost = inherited + area / (float)s->tree->width;
        if (cost < s->best.cost)
            s->best = (seat){node, NO_PARTNER, cost};
    }
    float areas[BVH_MAX_WIDTH], growths[BVH_MAX_WIDTH];
    uint32_t places[BVH_MAX_WIDTH];
    for (uint32_t i = 0; i < count; i++) {
        bvh_child widened = joined(run->children[i], s->item);
        areas[i] = child_area(&widened);
        // A tie goes to an item, since a node's pair would deepen all that is below it.
        float cost = inherited + areas[i];
        if (count == s->tree->width &&
            (cost < s->best.cost || (cost == s->best.cost && is_item(&run->children[i]))))
            s->best = (seat){node, i, cost};
        if (!is_item(&run->children[i])) {
            growths[inner] = areas[i] - child_area(&run->children[i]);
            places[inner++] = i;
        }
    }
    for (bool is_first = true; inner > 0 && (is_first || s->detours_left > 0); is_first = false) {
        // Ties are broken at random, so that boxes which coincide still make a shallow tree.
        uint32_t least = rng_below(&s->ties, inner);
        for (uint32_t i = 0; i < inner; i++)
            least = growths[i] < growths[least] ? i : least;
        float growth = growths[least];
        uint32_t place = places[least];
        if (!(inherited + growth < s->best.cost))
            return;
        growths[least] = growths[--inner];
        places[least] = places[inner];
        s->detours_left -= !is_first;
        search_below(s, run->ids[place], inherited + growth, areas[place]);
    }
}

// Takes a node's new item into those above it. Items that come in a row, such as a fence's, make a chain. So
// this returns the highest node that has too few items for that one's depth, or 0, as in Galperin and
// Rivest's scapegoat trees (1993). A node is chosen only once enough items have arrived to pay for building
// it.
static uint32_t grow_path(dynamic_bvh *tree, uint32_t node, const bvh_child *item) {
    uint32_t scapegoat = 0;
    float least_items = 1, branching = sqrtf((float)tree->width);
    node_at(tree, node)->is_loose = true;
    while (node_at(tree, node)->parent) {
        bvh_child *box = &run_at(tree, node_at(tree, node)->parent)->children[place_in_parent(tree, node)];
        *box = joined(*box, item);
        node = node_at(tree, node)->parent;
        dynamic_node *n = node_at(tree, node);
        n->is_loose = true;
        n->items++;
        n->arrivals++;
        if ((float)n->items < least_items &&
            LEAVES_AN_ARRIVAL * n->arrivals >= min_u32(n->items, SMALL_TREELET_LEAVES))
            scapegoat = node;
        least_items *= branching;
    }
    return scapegoat;
}

gn_result gn_dynamic_insert(dynamic_bvh *tree, uint32_t id, const bvh_child *item) {
    TRY(paged_reserve(tree->g, &tree->places, id + 1));
    if (!tree->root) {
        TRY(gn_new_node(tree, &tree->root));
        append_child(tree, tree->root, id, *item);
        (void)gn_close_node(tree, tree->root);
        return GN_SUCCESS;
    }
    uint32_t count = node_at(tree, tree->root)->count;
    bvh_child whole = joined(child_around(run_at(tree, tree->root)->children, count), item);
    seat_search s = {
        tree, item, MOST_DETOURS, {tree->root, count < tree->width ? NO_PARTNER : 0, INFINITY}, {id}};
    search_below(&s, tree->root, 0, child_area(&whole));
    uint32_t node = s.best.node;
    if (s.best.partner != NO_PARTNER) {
        const dynamic_run *run = run_at(tree, node);
        uint32_t pair;
        TRY(gn_new_node(tree, &pair));
        append_child(tree, pair, run->ids[s.best.partner], run->children[s.best.partner]);
        put_child(tree, node, s.best.partner, pair, gn_close_node(tree, pair));
        node_at(tree, node)->is_unsorted = true;
        node = pair;
    }
    append_child(tree, node, id, *item);
    (void)gn_close_node(tree, node);
    node_at(tree, node)->wear += node_at(tree, node)->area / (float)tree->width;
    uint32_t scapegoat = grow_path(tree, node, item);
    return scapegoat ? gn_rebalance(tree, scapegoat) : GN_SUCCESS;
}

// A node that is left with one child gives way to it.
static void dissolve(dynamic_bvh *tree, uint32_t node) {
    const dynamic_run *run = run_at(tree, node);
    uint32_t parent = node_at(tree, node)->parent;
    if (parent) {
        put_child(tree, parent, place_in_parent(tree, node), run->ids[0], run->children[0]);
        node_at(tree, parent)->is_unsorted = true;
        node_at(tree, parent)->wear += node_at(tree, node)->area;
    } else if (!is_item(run->children)) {
        tree->root = run->ids[0];
        node_at(tree, tree->root)->parent = 0;
        loosen(tree, tree->root);
    } else {
        return;
    }
    gn_free_node(tree, node);
}

void gn_dynamic_remove(dynamic_bvh *tree, uint32_t id) {
    uint32_t place = *paged_word(&tree->places, id), node = place / BVH_MAX_WIDTH;
    loosen(tree, node);
    const dynamic_run *run = run_at(tree, node);
    dynamic_node *n = node_at(tree, node);
    uint32_t last = --n->count;
    put_child(tree, node, place % BVH_MAX_WIDTH, run->ids[last], run->children[last]);
    n->is_unsorted = true;
    if (last == 1) {
        dissolve(tree, node);
    } else if (last == 0) {
        gn_free_node(tree, node);
        tree->root = 0;
    }
}

bvh_child gn_dynamic_item(dynamic_bvh *tree, uint32_t id) {
    uint32_t place = *paged_word(&tree->places, id);
    return run_at(tree, place / BVH_MAX_WIDTH)->children[place % BVH_MAX_WIDTH];
}

bool gn_dynamic_move(dynamic_bvh *tree, uint32_t id, const bvh_child *item) {
    uint32_t place = *paged_word(&tree->places, id), node = place / BVH_MAX_WIDTH;
    dynamic_run *run = run_at(tree, node);
    const dynamic_node *n = node_at(tree, node);
    if (item->lo.x < n->home_lo.x || item->lo.y < n->home_lo.y || item->lo.z < n->home_lo.z ||
        item->hi.x > n->home_hi.x || item->hi.y > n->home_hi.y || item->hi.z > n->home_hi.z)
        return false;
    run->children[place % BVH_MAX_WIDTH] = *item;
    loosen(tree, node);
    return true;
}
