// Inserts, moves and removes the items of a dynamic BVH.
#include "world/tlas/nodes.h"

static uint32_t place_in_parent(dynamic_bvh *tree, uint32_t node) {
    const dynamic_run *run = run_at(tree, node_at(tree, node)->parent);
    uint32_t place = 0;
    while (run->ids[place] != node || is_item(&run->children[place]))
        place++;
    return place;
}

// Returns the child node that an item widens least, or null if that costs more than `most`.
static bvh_child *cheapest_child(dynamic_run *run, uint32_t count, const bvh_child *item, float most) {
    bvh_child *best = NULL;
    float best_area = INFINITY;
    for (bvh_child *child = run->children; child < run->children + count; child++) {
        if (is_item(child))
            continue;
        bvh_child widened = joined(*child, item);
        float area = child_area(child), growth = child_area(&widened) - area;
        if (growth < most || (growth == most && area < best_area)) {
            best = child;
            best_area = area;
            most = growth;
        }
    }
    return best;
}

// The tree costs the sum of its nodes' areas, so a place in a node costs a share of that node's. An item
// stays where that is less than widening a child.
static uint32_t choose_node(dynamic_bvh *tree, const bvh_child *item) {
    uint32_t node = tree->root;
    const dynamic_run *root = run_at(tree, node);
    bvh_child around = child_around(root->children, node_at(tree, node)->count);
    for (bvh_child *box = &around;;) {
        dynamic_node *n = node_at(tree, node);
        dynamic_run *run = run_at(tree, node);
        *box = joined(*box, item);
        n->is_loose = true;
        n->wear++;
        box = cheapest_child(run, n->count, item, child_area(box) / (float)tree->width);
        if (!box)
            return node;
        node = run->ids[box - run->children];
    }
}

// Shares a full node's children and one more with a new node, which then replaces that child. If only one
// child is parted from the others, it does so itself.
static gn_result split(dynamic_bvh *tree, uint32_t node, uint32_t *id, bvh_child *child) {
    bvh_child all[BVH_MAX_WIDTH + 1], numbered[BVH_MAX_WIDTH + 1];
    uint32_t ids[BVH_MAX_WIDTH + 1];
    const dynamic_run *run = run_at(tree, node);
    for (uint32_t i = 0; i <= tree->width; i++) {
        numbered[i] = all[i] = i < tree->width ? run->children[i] : *child;
        ids[i] = i < tree->width ? run->ids[i] : *id;
        numbered[i].reference = i;
    }
    item_run whole = gn_run_of(numbered, tree->width + 1), halves[2];
    (void)gn_split_run(&whole, 1, false, halves);
    const item_run *kept = &halves[halves[0].count < halves[1].count];
    const item_run *parted = &halves[kept == halves];
    dynamic_node *n = node_at(tree, node);
    n->count = 0;
    for (const bvh_child *c = kept->items; c < kept->items + kept->count; c++)
        append_child(tree, node, ids[c->reference], all[c->reference]);
    if (parted->count == 1) {
        *id = ids[parted->items->reference];
        *child = all[parted->items->reference];
        return GN_SUCCESS;
    }
    TRY(gn_new_node(tree, id));
    for (const bvh_child *c = parted->items; c < parted->items + parted->count; c++)
        append_child(tree, *id, ids[c->reference], all[c->reference]);
    node_at(tree, *id)->wear = n->wear;
    *child = gn_close_node(tree, *id);
    return GN_SUCCESS;
}

static void take_home(dynamic_node *n, const bvh_child *child) {
    bvh_child home = joined((bvh_child){.lo = n->home_lo, .hi = n->home_hi}, child);
    n->home_lo = home.lo;
    n->home_hi = home.hi;
}

gn_result gn_dynamic_insert(dynamic_bvh *tree, uint32_t id, const bvh_child *item) {
    TRY(paged_reserve(tree->g, &tree->places, id + 1));
    bvh_child child = *item;
    if (!tree->root) {
        TRY(gn_new_node(tree, &tree->root));
        append_child(tree, tree->root, id, child);
        (void)gn_close_node(tree, tree->root);
        return GN_SUCCESS;
    }
    uint32_t node = choose_node(tree, item);
    for (; node_at(tree, node)->count == tree->width; node = node_at(tree, node)->parent) {
        TRY(split(tree, node, &id, &child));
        bvh_child kept = gn_close_node(tree, node);
        if (node == tree->root) {
            TRY(gn_new_node(tree, &tree->root));
            append_child(tree, tree->root, node, kept);
            node_at(tree, tree->root)->wear = node_at(tree, node)->wear;
            (void)gn_close_node(tree, tree->root);
        } else {
            put_child(tree, node_at(tree, node)->parent, place_in_parent(tree, node), node, kept);
        }
    }
    append_child(tree, node, id, child);
    take_home(node_at(tree, node), &child);
    return GN_SUCCESS;
}

// A node that is left with one child gives way to it.
static void dissolve(dynamic_bvh *tree, uint32_t node) {
    const dynamic_run *run = run_at(tree, node);
    uint32_t parent = node_at(tree, node)->parent;
    if (parent) {
        put_child(tree, parent, place_in_parent(tree, node), run->ids[0], run->children[0]);
        node_at(tree, parent)->is_unsorted = true;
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
    for (uint32_t above = node; above; above = node_at(tree, above)->parent) {
        node_at(tree, above)->is_loose = true;
        node_at(tree, above)->wear++;
    }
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
