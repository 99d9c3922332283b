#include "stage/sight/lazy_bvh.h"

#include <stdlib.h>

#define LEAF_SIZE 4
#define MOST_UNEVEN_LEVELS 32 // Below them nodes are halved by count, which bounds the depth.
#define MAX_DEPTH (MOST_UNEVEN_LEVELS + 33)

typedef struct bvh_node {
    bvh_box box;
    uint32_t first, count; // The range of its items.
    uint32_t children;     // The first of its two children, or 0 until a ray has entered.
    uint8_t axis, depth;
} bvh_node;

static float round_toward(double value, float side) {
    float rounded = (float)value;
    return rounded == value ? rounded : nextafterf(rounded, side);
}

bvh_item bvh_item_of(dbox box, uint32_t id) {
    return (bvh_item){{{round_toward(box.lo.x, -INFINITY), round_toward(box.lo.y, -INFINITY),
                        round_toward(box.lo.z, -INFINITY)},
                       {round_toward(box.hi.x, INFINITY), round_toward(box.hi.y, INFINITY),
                        round_toward(box.hi.z, INFINITY)}},
                      id};
}

static bvh_box empty_box(void) {
    return (bvh_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static void grow_bvh_box(bvh_box *box, const float lo[3], const float hi[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->lo[axis] = lo[axis] < box->lo[axis] ? lo[axis] : box->lo[axis];
        box->hi[axis] = hi[axis] > box->hi[axis] ? hi[axis] : box->hi[axis];
    }
}

static float centre_along(const bvh_box *box, int axis) {
    return box->lo[axis] / 2 + box->hi[axis] / 2;
}

static void add_node(bvh *tree, uint32_t first, uint32_t count, int depth) {
    bvh_box box = empty_box();
    for (const bvh_item *item = tree->items + first; item < tree->items + first + count; item++)
        grow_bvh_box(&box, item->box.lo, item->box.hi);
    tree->nodes[tree->node_count++] = (bvh_node){box, first, count, .depth = (uint8_t)depth};
}

bool bvh_create(bvh *tree, bvh_item *items, uint32_t count) {
    // Pages that no ray reaches are never touched, so room for every node costs nothing.
    *tree = (bvh){items, items ? malloc((2 * (size_t)count + 1) * sizeof(bvh_node)) : NULL, 0};
    if (tree->nodes && count > 0)
        add_node(tree, 0, count, 0);
    return tree->nodes != NULL;
}

void bvh_free(bvh *tree) {
    free(tree->items);
    free(tree->nodes);
    *tree = (bvh){0};
}

// Splits at the middle of the items' centres, along the axis on which they spread most.
static void split_node(bvh *tree, bvh_node *node) {
    bvh_item *items = tree->items + node->first;
    bvh_box centres = empty_box();
    for (uint32_t i = 0; i < node->count; i++) {
        const bvh_box *box = &items[i].box;
        const float centre[3] = {centre_along(box, 0), centre_along(box, 1), centre_along(box, 2)};
        grow_bvh_box(&centres, centre, centre);
    }
    for (uint8_t axis = 1; axis < 3; axis++)
        if (centres.hi[axis] - centres.lo[axis] > centres.hi[node->axis] - centres.lo[node->axis])
            node->axis = axis;

    float middle = centre_along(&centres, node->axis);
    uint32_t below = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        if (centre_along(&items[i].box, node->axis) < middle) {
            bvh_item item = items[i];
            items[i] = items[below];
            items[below++] = item;
        }
    }
    if (below == 0 || below == node->count || node->depth >= MOST_UNEVEN_LEVELS)
        below = node->count / 2;
    node->children = tree->node_count;
    add_node(tree, node->first, below, node->depth + 1);
    add_node(tree, node->first + below, node->count - below, node->depth + 1);
}

// A ray that lies in a face of the box gives NaN, which no comparison here takes for a miss.
static bool crosses(const bvh_box *box, const bvh_ray *ray, const double origin[3], const double inverse[3]) {
    double near = ray->near, far = ray->far;
    for (int axis = 0; axis < 3; axis++) {
        bool is_falling = inverse[axis] < 0;
        double enter = ((is_falling ? box->hi : box->lo)[axis] - origin[axis]) * inverse[axis];
        double leave = ((is_falling ? box->lo : box->hi)[axis] - origin[axis]) * inverse[axis];
        near = enter > near ? enter : near;
        far = leave < far ? leave : far;
    }
    return near <= far + 1e-12 * fabs(far);
}

bool bvh_walk(bvh *tree, const bvh_ray *ray, uint32_t *steps, bvh_visitor *visit, void *user) {
    const double origin[3] = {ray->origin.x, ray->origin.y, ray->origin.z};
    const double inverse[3] = {1 / ray->direction.x, 1 / ray->direction.y, 1 / ray->direction.z};
    uint32_t stack[MAX_DEPTH + 1] = {0}, size = tree->node_count > 0;
    while (size > 0) {
        if (*steps <= LEAF_SIZE)
            return false;
        --*steps;
        bvh_node *node = &tree->nodes[stack[--size]];
        if (!crosses(&node->box, ray, origin, inverse))
            continue;
        if (node->count > LEAF_SIZE) {
            if (!node->children)
                split_node(tree, node);
            bool is_falling = inverse[node->axis] < 0;
            stack[size++] = node->children + !is_falling;
            stack[size++] = node->children + is_falling;
            continue;
        }
        *steps -= node->count;
        for (const bvh_item *item = tree->items + node->first; item < tree->items + node->first + node->count;
             item++)
            if (crosses(&item->box, ray, origin, inverse) && !visit(user, item->id))
                return false;
    }
    return true;
}
