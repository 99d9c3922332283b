// Binned SAH (Wald 2007), with two departures. The cost counts leaves, not items, because a subgroup tests a
// whole leaf at once. And a box's size is a fourth axis, which parts a few huge triangles from many small
// ones.
#include "world/split.h"

#include <string.h>

#define BINS 16
#define AXES 4
#define MAX_SAMPLES 4096 // a longer run is judged by a sample of it

static const box4 empty_box = {{INFINITY, INFINITY, INFINITY, INFINITY},
                               {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static inline box4 box_of(const tree_child *item) {
    box4 box;
    memcpy(&box, item, sizeof box);
    return box;
}

static inline void grow(box4 *restrict box, const box4 *restrict other) {
    for (int i = 0; i < 4; i++)
        box->lo[i] = other->lo[i] < box->lo[i] ? other->lo[i] : box->lo[i];
    for (int i = 0; i < 4; i++)
        box->hi[i] = other->hi[i] > box->hi[i] ? other->hi[i] : box->hi[i];
}

static inline float key_of(const box4 *box, int axis) {
    if (axis < 3)
        return box->lo[axis] + box->hi[axis];
    return (box->hi[0] - box->lo[0]) + (box->hi[1] - box->lo[1]) + (box->hi[2] - box->lo[2]);
}

item_run gn_run_of(tree_child *items, uint32_t count) {
    item_run run = {empty_box, items, count};
    for (uint32_t i = 0; i < count; i++) {
        box4 box = box_of(&items[i]);
        grow(&run.bounds, &box);
    }
    return run;
}

typedef struct binning {
    float start[AXES], scale[AXES];
    box4 bounds[AXES][BINS];
    uint32_t counts[AXES][BINS];
} binning;

static inline int bin_of(float key, float start, float scale) {
    float place = (key - start) * scale;
    place = place > 0 ? place : 0;
    return (int)(place < BINS - 1 ? place : BINS - 1);
}

static void fill_bins(const item_run *run, binning *bins) {
    uint32_t stride = (run->count / MAX_SAMPLES) | 1;
    box4 keys = empty_box;
    for (uint32_t i = 0; i < run->count; i += stride) {
        box4 box = box_of(&run->items[i]), key;
        for (int axis = 0; axis < AXES; axis++)
            key.lo[axis] = key.hi[axis] = key_of(&box, axis);
        grow(&keys, &key);
    }
    for (int axis = 0; axis < AXES; axis++) {
        float span = keys.hi[axis] - keys.lo[axis];
        bins->start[axis] = keys.lo[axis];
        bins->scale[axis] = span > 0 ? BINS / span : 0;
        for (int bin = 0; bin < BINS; bin++) {
            bins->bounds[axis][bin] = empty_box;
            bins->counts[axis][bin] = 0;
        }
    }
    for (uint32_t i = 0; i < run->count; i += stride) {
        box4 box = box_of(&run->items[i]);
        for (int axis = 0; axis < AXES; axis++) {
            int bin = bin_of(key_of(&box, axis), bins->start[axis], bins->scale[axis]);
            grow(&bins->bounds[axis][bin], &box);
            bins->counts[axis][bin] += stride;
        }
    }
}

typedef struct plane {
    int axis, bin; // the first on the far side; 0 when nothing divides the run
    float cost;
} plane;

static float side_cost(const box4 *bounds, uint32_t count, uint32_t leaf_size) {
    uint32_t leaves = (count + leaf_size - 1) / leaf_size;
    return half_area(bounds) * (float)leaves;
}

static void improve_plane(const binning *bins, int axis, uint32_t leaf_size, plane *best) {
    float far_costs[BINS];
    box4 bounds = empty_box;
    uint32_t count = 0;
    for (int bin = BINS - 1; bin > 0; bin--) {
        grow(&bounds, &bins->bounds[axis][bin]);
        count += bins->counts[axis][bin];
        far_costs[bin] = count ? side_cost(&bounds, count, leaf_size) : INFINITY;
    }
    bounds = empty_box;
    count = 0;
    for (int bin = 1; bin < BINS; bin++) {
        if (bins->counts[axis][bin - 1] == 0)
            continue;
        grow(&bounds, &bins->bounds[axis][bin - 1]);
        count += bins->counts[axis][bin - 1];
        float cost = side_cost(&bounds, count, leaf_size) + far_costs[bin];
        if (cost < best->cost)
            *best = (plane){axis, bin, cost};
    }
}

// Without a branch on the side, which could not be predicted.
static uint32_t partition(const item_run *run, const binning *bins, plane by) {
    float start = bins->start[by.axis], scale = bins->scale[by.axis];
    tree_child *items = run->items;
    uint32_t near = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        tree_child item = items[i];
        box4 box = box_of(&item);
        items[i] = items[near];
        items[near] = item;
        near += bin_of(key_of(&box, by.axis), start, scale) < by.bin;
    }
    return near;
}

void gn_split_run(const item_run *run, uint32_t leaf_size, bool evenly, item_run halves[2]) {
    uint32_t near = (run->count + leaf_size - 1) / leaf_size / 2 * leaf_size;
    if (!evenly && run->count > 2) {
        binning bins;
        plane best = {.cost = INFINITY};
        fill_bins(run, &bins);
        for (int axis = 0; axis < AXES; axis++)
            improve_plane(&bins, axis, leaf_size, &best);
        if (best.bin > 0)
            near = partition(run, &bins, best);
    }
    halves[0] = gn_run_of(run->items, near);
    halves[1] = gn_run_of(run->items + near, run->count - near);
}
