// Keeps the nodes of a dynamic BVH, and what each knows of its children.
#include "world/tlas/nodes.h"

#include "world/tlas/shift.h"

// A node's home is wider than its box by this share of its longest side, each way.
#define HOME_MARGIN 0.125f

// A treelet is worth building again once its wear is this share of its area.
#define LEAST_WEAR 0.0625f

dynamic_bvh gn_dynamic_new(const gpu *g, uint32_t width) {
    return (dynamic_bvh){.g = g,
                         .width = width,
                         .nodes.element_size = sizeof(dynamic_node),
                         .runs.element_size = sizeof(dynamic_run) + width * sizeof(bvh_child),
                         .places.element_size = sizeof(uint32_t)};
}

void gn_dynamic_free(dynamic_bvh *tree) {
    paged_free(tree->g, &tree->nodes);
    paged_free(tree->g, &tree->runs);
    paged_free(tree->g, &tree->places);
}

gn_result gn_new_node(dynamic_bvh *tree, uint32_t *node) {
    if (tree->first_free) {
        *node = tree->first_free;
        tree->first_free = node_at(tree, *node)->parent;
    } else {
        if (first_child_of(tree, tree->node_end + 2) > REFERENCE_FIRST(UINT32_MAX))
            return GPU_FAIL(tree->g, GN_ERROR_HOST_MEMORY, "out of memory for the nodes of a TLAS");
        TRY(paged_reserve(tree->g, &tree->nodes, tree->node_end + 2));
        TRY(paged_reserve(tree->g, &tree->runs, tree->node_end + 2));
        *node = ++tree->node_end;
    }
    *node_at(tree, *node) = (dynamic_node){.is_loose = true, .anchor = tree->anchor};
    return GN_SUCCESS;
}

void gn_free_node(dynamic_bvh *tree, uint32_t node) {
    node_at(tree, node)->parent = tree->first_free;
    tree->first_free = node;
}

void gn_follow_anchor(dynamic_bvh *tree, uint32_t node) {
    dynamic_node *n = node_at(tree, node);
    dynamic_run *run = paged_at(&tree->runs, node);
    vec3 shift = shift_between(n->anchor, tree->anchor);
    for (uint32_t i = 0; i < n->count; i++)
        run->children[i] = shifted_child(run->children[i], shift);
    n->home_lo = shifted_corner(n->home_lo, shift, -1);
    n->home_hi = shifted_corner(n->home_hi, shift, 1);
    n->anchor = tree->anchor;
}

bvh_child gn_close_node(dynamic_bvh *tree, uint32_t node) {
    dynamic_node *n = node_at(tree, node);
    bvh_child box = child_around(run_at(tree, node)->children, n->count);
    float margin = HOME_MARGIN * fmaxf(box.hi.x - box.lo.x, fmaxf(box.hi.y - box.lo.y, box.hi.z - box.lo.z));
    n->home_lo = (vec3){box.lo.x - margin, box.lo.y - margin, box.lo.z - margin};
    n->home_hi = (vec3){box.hi.x + margin, box.hi.y + margin, box.hi.z + margin};
    return box;
}

// This is the order of bvh.c, for its reasons.
static bool comes_before(const bvh_child *a, const bvh_child *b) {
    return is_item(a) != is_item(b) ? is_item(a) : child_area(a) > child_area(b);
}

static void sort_children(dynamic_bvh *tree, uint32_t node) {
    const dynamic_run *run = run_at(tree, node);
    for (uint32_t i = 1; i < node_at(tree, node)->count; i++) {
        bvh_child child = run->children[i];
        uint32_t id = run->ids[i], place = i;
        for (; place > 0 && comes_before(&child, &run->children[place - 1]); place--)
            put_child(tree, node, place, run->ids[place - 1], run->children[place - 1]);
        if (place < i)
            put_child(tree, node, place, id, child);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bvh_child settle(dynamic_bvh *tree, uint32_t node) {
    dynamic_node *n = node_at(tree, node);
    dynamic_run *run = run_at(tree, node);
    uint32_t items = n->count, height = 0;
    float greatest_need = 0;
    for (uint32_t i = 0; i < n->count; i++) {
        if (is_item(&run->children[i]))
            continue;
        const dynamic_node *below = node_at(tree, run->ids[i]);
        if (below->is_loose) {
            float before = below->area;
            run->children[i] = settle(tree, run->ids[i]);
            n->wear += fabsf(below->area - before);
        }
        items += below->items - 1;
        height = max_u32(height, below->height);
        greatest_need = below->greatest_need > greatest_need ? below->greatest_need : greatest_need;
    }
    if (n->is_unsorted)
        sort_children(tree, node);
    bvh_child around = child_around(run->children, n->count);
    around.reference = reference_to(tree, node);
    n->items = items;
    n->height = (uint8_t)min_u32(height + 1, UINT8_MAX);
    n->area = child_area(&around);
    // A treelet reaches less of a large subtree, and small ones would otherwise never have their turn.
    n->own_need = height > 0 && n->wear > LEAST_WEAR * n->area ? n->wear / sqrtf(sqrtf((float)items)) : 0;
    n->greatest_need = n->own_need > greatest_need ? n->own_need : greatest_need;
    n->is_loose = n->is_unsorted = false;
    n->is_unsent = true;
    return around;
}

bool gn_dynamic_settle(dynamic_bvh *tree) {
    if (!tree->root || !node_at(tree, tree->root)->is_loose)
        return false;
    (void)settle(tree, tree->root);
    return true;
}
