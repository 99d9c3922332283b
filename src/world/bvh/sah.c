// This is the binned SAH of Wald (2007), with three departures. The cost counts leaves, not items, because a
// subgroup tests a whole leaf at once. It grows more slowly than that count, because a wide BVH is shallow.
// And a box's size is a fourth axis, which parts a few huge triangles from many small ones.
#include "world/bvh/sah.h"

#include <string.h>

#define AXES 4
#define MAX_BINS 16
#define MIN_BINS 4
#define ITEMS_A_BIN 4
#define MAX_SAMPLES 1024 // A longer run is judged by a sample of it.

#define SHORT_RUN 8 // A run this short is not worth binning.

// A run that fits a leaf is still divided where that leaves this share of its area. A short one is not, as a
// fat beam would pay for many nearly empty leaves.
#define WORTHWHILE_AREA 0.75f

// A split that leaves more than this share of a run's cost has not divided it.
#define FUTILE_COST 0.97f
#define FUTILE_LINEAR_COST 0.99f

static const box4 empty_box = {{INFINITY, INFINITY, INFINITY, INFINITY},
                               {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static inline box4 box_of(const bvh_child *item) {
    box4 box;
    memcpy(&box, item, sizeof box);
    return box;
}

static inline void grow(box4 *restrict box, const box4 *restrict other) {
    for (int i = 0; i < 4; i++)
        box->lo[i] = box->lo[i] < other->lo[i] ? box->lo[i] : other->lo[i];
    for (int i = 0; i < 4; i++)
        box->hi[i] = box->hi[i] > other->hi[i] ? box->hi[i] : other->hi[i];
}

static inline float key_of(const bvh_child *item, int axis) {
    switch (axis) {
    case 0:
        return item->lo.x + item->hi.x;
    case 1:
        return item->lo.y + item->hi.y;
    case 2:
        return item->lo.z + item->hi.z;
    default:
        return (item->hi.x - item->lo.x) + (item->hi.y - item->lo.y) + (item->hi.z - item->lo.z);
    }
}

item_run gn_run_of(bvh_child *items, uint32_t count) {
    box4 bounds = empty_box;
    for (uint32_t i = 0; i < count; i++) {
        box4 box = box_of(&items[i]);
        grow(&bounds, &box);
    }
    return (item_run){bounds, items, count};
}

typedef struct binning {
    int count;
    uint32_t stride, samples;
    float start[AXES], scale[AXES];
    float places[MAX_SAMPLES][AXES];
    box4 bounds[MAX_BINS][AXES];
    uint32_t counts[MAX_BINS][AXES];
} binning;

static void find_keys(const item_run *run, binning *bins) {
    box4 range = empty_box;
    for (uint32_t i = 0; i < bins->samples; i++) {
        const bvh_child *item = &run->items[(size_t)i * bins->stride];
        box4 key = {{key_of(item, 0), key_of(item, 1), key_of(item, 2), key_of(item, 3)}, {0}};
        memcpy(key.hi, key.lo, sizeof key.hi);
        memcpy(bins->places[i], key.lo, sizeof key.lo);
        grow(&range, &key);
    }
    for (int axis = 0; axis < AXES; axis++) {
        float span = range.hi[axis] - range.lo[axis];
        bins->start[axis] = range.lo[axis];
        // The scale falls just short of the count, so that the last key falls in the last bin.
        bins->scale[axis] = span > 1e-30f ? ((float)bins->count - 0.001f) / span : 0;
    }
}

static void fill_bins(const item_run *run, binning *bins) {
    for (int bin = 0; bin < bins->count; bin++) {
        for (int axis = 0; axis < AXES; axis++) {
            bins->bounds[bin][axis] = empty_box;
            bins->counts[bin][axis] = 0;
        }
    }
    for (uint32_t i = 0; i < bins->samples; i++) {
        box4 box = box_of(&run->items[(size_t)i * bins->stride]);
        int bin[AXES];
        for (int axis = 0; axis < AXES; axis++)
            bin[axis] = (int)((bins->places[i][axis] - bins->start[axis]) * bins->scale[axis]);
        for (int axis = 0; axis < AXES; axis++) {
            grow(&bins->bounds[bin[axis]][axis], &box);
            bins->counts[bin[axis]][axis]++;
        }
    }
}

typedef struct plane {
    int axis, bin; // The bin is the first on the far side, or 0 when nothing divides the run.
    float cost;
} plane;

// This holds the area and the leaves of all the bins from one end to each bin, on every axis.
typedef struct side {
    float areas[MAX_BINS][AXES], leaves[MAX_BINS][AXES];
} side;

static void sweep(const binning *bins, uint32_t leaf_size, int first, int step, side *s) {
    box4 bounds[AXES] = {empty_box, empty_box, empty_box, empty_box};
    int counts[AXES] = {0};
    float leaves_a_sample = (float)bins->stride / (float)leaf_size;
    for (int i = 0, bin = first; i < bins->count - 1; i++, bin += step) {
        for (int axis = 0; axis < AXES; axis++) {
            grow(&bounds[axis], &bins->bounds[bin][axis]);
            s->areas[bin][axis] = half_area(&bounds[axis]);
        }
        for (int axis = 0; axis < AXES; axis++) {
            counts[axis] += (int)bins->counts[bin][axis];
            s->leaves[bin][axis] = (float)(int)((float)counts[axis] * leaves_a_sample + 0.99f);
        }
    }
}

static inline float weight_of(float leaves, bool is_linear) {
    return is_linear ? leaves : sqrtf(leaves * sqrtf(leaves));
}

// An empty side has an infinite area and no leaves, so its cost is NaN and never the least.
static inline plane cheapest_plane(const side *near, const side *far, int bin_count, bool is_linear,
                                   float cost_to_beat) {
    plane best = {.cost = cost_to_beat};
    for (int bin = 1; bin < bin_count; bin++) {
        float costs[AXES];
        for (int axis = 0; axis < AXES; axis++)
            costs[axis] = near->areas[bin - 1][axis] * weight_of(near->leaves[bin - 1][axis], is_linear) +
                          far->areas[bin][axis] * weight_of(far->leaves[bin][axis], is_linear);
        for (int axis = 0; axis < AXES; axis++)
            if (costs[axis] < best.cost)
                best = (plane){axis, bin, costs[axis]};
    }
    return best;
}

// Where boxes overlap heavily, the slowly growing cost would peel them off a few at a time. The linear one is
// then asked instead.
static plane best_plane(const item_run *run, const binning *bins, uint32_t leaf_size) {
    side near, far;
    sweep(bins, leaf_size, 0, 1, &near);
    sweep(bins, leaf_size, bins->count - 1, -1, &far);
    float area = half_area(&run->bounds), leaves = (float)divide_up(run->count, leaf_size);
    if (run->count <= leaf_size)
        return cheapest_plane(&near, &far, bins->count, true, WORTHWHILE_AREA * area);
    plane best =
        cheapest_plane(&near, &far, bins->count, false, FUTILE_COST * area * weight_of(leaves, false));
    return best.bin > 0 ? best
                        : cheapest_plane(&near, &far, bins->count, true, FUTILE_LINEAR_COST * area * leaves);
}

// The loop does not branch on an item's side, since that could not be predicted.
static inline uint32_t partition(const item_run *run, int axis, float start, float scale, float limit) {
    bvh_child *items = run->items, *near = items;
    for (bvh_child *at = items, *end = items + run->count; at < end; at++) {
        bool is_near = (key_of(at, axis) - start) * scale < limit;
        bvh_child item = *at;
        *at = *near;
        *near = item;
        near += is_near;
    }
    return (uint32_t)(near - items);
}

static uint32_t partition_at_middle(const item_run *run) {
    const float *lo = run->bounds.lo, *hi = run->bounds.hi;
    int axis = hi[1] - lo[1] > hi[0] - lo[0];
    axis = hi[2] - lo[2] > hi[axis] - lo[axis] ? 2 : axis;
    return partition(run, axis, lo[axis] + hi[axis], 1, 0);
}

static uint32_t partition_by_cost(const item_run *run, uint32_t leaf_size) {
    binning bins;
    bins.count = (int)max_u32(MIN_BINS, min_u32(MAX_BINS, run->count / ITEMS_A_BIN));
    bins.stride = divide_up(run->count, MAX_SAMPLES) | 1;
    bins.samples = divide_up(run->count, bins.stride);
    find_keys(run, &bins);
    fill_bins(run, &bins);
    plane best = best_plane(run, &bins, leaf_size);
    if (best.bin == 0)
        return 0;
    return partition(run, best.axis, bins.start[best.axis], bins.scale[best.axis], (float)best.bin);
}

bool gn_split_run(const item_run *run, uint32_t leaf_size, bool evenly, item_run halves[2]) {
    bool fits = run->count <= leaf_size;
    if (fits && (evenly || run->count <= SHORT_RUN))
        return false;
    uint32_t near = 0;
    if (!evenly && run->count > 2)
        near = run->count <= SHORT_RUN ? partition_at_middle(run) : partition_by_cost(run, leaf_size);
    if (near == 0 || near == run->count) {
        if (fits)
            return false;
        near = divide_up(run->count, leaf_size) / 2 * leaf_size;
    }
    halves[0] = gn_run_of(run->items, near);
    halves[1] = gn_run_of(run->items + near, run->count - near);
    return true;
}
