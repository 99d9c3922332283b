#include "study/heatmap/tiles.h"

#include "base/random.h"

#include <stdlib.h>

#define MOST_VISITS 200 // It bounds a search among sensors of which few face alike.
#define ALIKE 0.8       // The cosine between the normals of neighbours.
#define SQUARE 0.02     // The cosine between the two axes of a grid.
#define LONGEST_ASPECT 2.5

// An implicit k-d tree: the middle entry of each run splits it along its `axis`.
typedef struct entry {
    double position[3];
    uint32_t sensor, axis;
} entry;

typedef struct search {
    const heatmap_source *source;
    dvec3 from, normal;
    dvec3 across; // Unless it is zero, the neighbour must lie square to it.
    double squared_distance;
    dvec3 found; // The way to the nearest neighbour so far, or zero.
    int visits;
} search;

// Hoare's selection puts the middle entry in its sorted place.
static void split(entry *e, ptrdiff_t count, uint32_t axis, rng *r) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = e[low + (ptrdiff_t)rng_between(r, 0, (double)(high - low))].position[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (e[i].position[axis] < pivot)
                i++;
            while (e[j].position[axis] > pivot)
                j--;
            if (i <= j) {
                entry swapped = e[i];
                e[i++] = e[j];
                e[j--] = swapped;
            }
        }
        low = j < count / 2 ? i : low;
        high = count / 2 < i ? j : high;
    }
}

static void build(entry *e, uint32_t count, rng *r) {
    if (count < 2)
        return;
    dbox box = dbox_empty();
    for (uint32_t i = 0; i < count; i++)
        box = dbox_with_point(box, dvec3_from_doubles(e[i].position));
    dvec3 size = dvec3_sub(box.hi, box.lo);
    uint32_t axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    split(e, count, axis, r);
    e[count / 2].axis = axis;
    build(e, count / 2, r);
    build(e + count / 2 + 1, count - count / 2 - 1, r);
}

static void consider(search *s, const entry *e) {
    dvec3 way = dvec3_sub(dvec3_from_doubles(e->position), s->from);
    double squared = dvec3_dot(way, way), rise = dvec3_dot(way, s->normal), along = dvec3_dot(way, s->across);
    if (squared < s->squared_distance && rise * rise < squared / 2 &&
        along * along <= SQUARE * SQUARE * squared &&
        dvec3_dot(s->normal, dvec3_from_floats(s->source->normals + 3 * (size_t)e->sensor)) > ALIKE) {
        s->squared_distance = squared;
        s->found = dvec3_sub(way, dvec3_scale(s->normal, rise));
    }
}

static void find_nearest(search *s, const entry *e, uint32_t count) {
    if (count == 0 || s->visits++ > MOST_VISITS)
        return;
    const entry *middle = &e[count / 2];
    double beyond =
        (double[]){s->from.x, s->from.y, s->from.z}[middle->axis] - middle->position[middle->axis];
    const entry *sides[2] = {e, middle + 1};
    uint32_t counts[2] = {count / 2, count - count / 2 - 1};
    find_nearest(s, sides[beyond > 0], counts[beyond > 0]);
    consider(s, middle);
    if (beyond * beyond < s->squared_distance)
        find_nearest(s, sides[beyond <= 0], counts[beyond <= 0]);
}

static dvec3 way_to_neighbour(search s, const entry *tree, double farthest) {
    s.squared_distance = farthest * farthest;
    find_nearest(&s, tree, s.source->count);
    return s.found;
}

// A sensor with no neighbour in reach gets a small, level square.
static void find_sides(search s, const entry *tree, double longest, dvec3 sides[2]) {
    sides[0] = way_to_neighbour(s, tree, longest);
    double width = dvec3_length(sides[0]), length = 0;
    if (width > 0) {
        s.across = dvec3_normalize(sides[0]);
        length = dvec3_length(way_to_neighbour(s, tree, fmin(LONGEST_ASPECT * width, longest)));
    } else {
        affine axes = affine_look_at(s.normal, (dvec3){0, 0, 0});
        width = longest / 6;
        sides[0] = dvec3_scale(affine_column(&axes, 0), width);
    }
    sides[1] = dvec3_scale(dvec3_cross(s.normal, sides[0]), length > 0 ? length / width : 1);
}

bool tiles_walk(const heatmap_source *source, double longest, piece_taker take, void *user) {
    entry *tree = calloc(source->count, sizeof *tree);
    if (!tree)
        return false;
    for (uint32_t i = 0; i < source->count; i++) {
        dvec3_store(tree[i].position, dvec3_from_doubles(source->positions + 3 * (size_t)i));
        tree[i].sensor = i;
    }
    build(tree, source->count, &(rng){1});
    bool ok = true;
    for (const entry *e = tree; ok && e < tree + source->count; e++) {
        search s = {source, dvec3_from_doubles(e->position),
                    dvec3_from_floats(source->normals + 3 * (size_t)e->sensor), .visits = 0};
        dvec3 sides[2], corners[4];
        find_sides(s, tree, longest, sides);
        for (int i = 0; i < 4; i++)
            corners[i] = dvec3_add(s.from, dvec3_add(dvec3_scale(sides[0], i == 1 || i == 2 ? 0.5 : -0.5),
                                                     dvec3_scale(sides[1], i >= 2 ? 0.5 : -0.5)));
        ok = take(user, &(sensor_piece){e->sensor, GNR_NONE, 4, corners, s.normal});
    }
    free(tree);
    return ok;
}
