// A binary BVH over boxes that is built as rays enter it, so that a few rays pay for only a part of it.
#ifndef GNOMON_STAGE_SIGHT_LAZY_BVH_H
#define GNOMON_STAGE_SIGHT_LAZY_BVH_H

#include "base/linear.h"

#include <stdint.h>

typedef struct bvh_box {
    float lo[3], hi[3];
} bvh_box;

typedef struct bvh_item {
    bvh_box box;
    uint32_t id;
} bvh_item;

typedef struct bvh {
    bvh_item *items;
    struct bvh_node *nodes;
    uint32_t node_count;
} bvh;

// A ray holds the points origin + t direction, for t from `near` to `far`.
typedef struct bvh_ray {
    dvec3 origin, direction;
    double near, far;
} bvh_ray;

// A visitor returns false to end the traversal. It may shorten the ray.
typedef bool bvh_visitor(void *user, uint32_t id);

// Rounds the box outward to floats.
bvh_item bvh_item_of(dbox box, uint32_t id);

// Takes ownership of `items`, which come from malloc, even when it returns false for lack of memory.
bool bvh_create(bvh *tree, bvh_item *items, uint32_t count);
void bvh_free(bvh *tree);

// Visits the items whose boxes the ray crosses, roughly nearest first. Each node and item uses up one of
// `steps`. Returns false if they ran out or the visitor ended the traversal.
bool bvh_walk(bvh *tree, const bvh_ray *ray, uint32_t *steps, bvh_visitor *visit, void *user);

#endif
