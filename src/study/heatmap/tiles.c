#include "study/heatmap/tiles.h"

#include "base/rank_split.h"

#include <stdlib.h>

#define MOST_VISITS 200 // It bounds a search among sensors of which few face alike.
#define ALIKE 0.8       // The cosine between the normals of neighbours.
#define SQUARE 0.02     // The cosine between the two axes of a grid.
#define LONGEST_ASPECT 2.5
#define REACH 0.505 // Of the way to a neighbour. Tiles overlap, since a file's rounding would part them.

// An implicit k-d tree of one run: the middle point of each stretch splits it along an axis.
typedef struct tree {
    const gnr_sensor_range *run;
    located *points; // They are measured from the run's first sensor.
    uint8_t *axes;
} tree;

typedef struct search {
    const tree *tree;
    const located *own;
    dvec3 from, normal;
    dvec3 across; // Unless it is zero, the neighbour must lie square to it.
    double squared_distance;
    dvec3 found; // The way to the nearest neighbour so far, or zero.
    int visits;
} search;

typedef struct tiling {
    double longest;
    uint32_t stride;
    piece_taker take;
    void *user;
    failure *why;
} tiling;

static dvec3 position_of(const tree *t, uint32_t index) {
    return dvec3_from_doubles(t->run->positions + 3 * (size_t)index);
}

static dvec3 normal_of(const tree *t, uint32_t index) {
    return dvec3_from_floats(t->run->normals + 3 * (size_t)index);
}

static void build(const tree *t, uint32_t first, uint32_t count, rng *r) {
    if (count < 2)
        return;
    dbox box = dbox_empty();
    for (uint32_t i = first; i < first + count; i++)
        box = dbox_with_point(box, dvec3_from_floats(t->points[i].at));
    dvec3 size = dvec3_sub(box.hi, box.lo);
    uint32_t middle = first + count / 2;
    t->axes[middle] = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    gn_split_at_rank(t->points + first, count, count / 2, t->axes[middle], r);
    build(t, first, count / 2, r);
    build(t, middle + 1, count - count / 2 - 1, r);
}

static void consider(search *s, uint32_t index) {
    dvec3 way = dvec3_sub(position_of(s->tree, index), s->from);
    double squared = dvec3_dot(way, way), rise = dvec3_dot(way, s->normal), along = dvec3_dot(way, s->across);
    if (squared < s->squared_distance && rise * rise < squared / 2 &&
        along * along <= SQUARE * SQUARE * squared &&
        dvec3_dot(s->normal, normal_of(s->tree, index)) > ALIKE) {
        s->squared_distance = squared;
        s->found = dvec3_sub(way, dvec3_scale(s->normal, rise));
    }
}

static void find_nearest(search *s, uint32_t first, uint32_t count) {
    if (count == 0 || s->visits++ > MOST_VISITS)
        return;
    uint32_t middle = first + count / 2, axis = s->tree->axes[middle];
    double beyond = s->own->at[axis] - s->tree->points[middle].at[axis];
    uint32_t firsts[2] = {first, middle + 1}, counts[2] = {count / 2, count - count / 2 - 1};
    find_nearest(s, firsts[beyond > 0], counts[beyond > 0]);
    consider(s, s->tree->points[middle].index);
    if (beyond * beyond < s->squared_distance)
        find_nearest(s, firsts[beyond <= 0], counts[beyond <= 0]);
}

static dvec3 way_to_neighbour(search s, double farthest) {
    s.squared_distance = farthest * farthest;
    find_nearest(&s, 0, s.tree->run->count);
    return s.found;
}

// A sensor with no neighbour in reach gets a small, level square.
static void find_sides(search s, double longest, dvec3 sides[2]) {
    sides[0] = way_to_neighbour(s, longest);
    double width = dvec3_length(sides[0]), length = 0;
    if (width > 0) {
        s.across = dvec3_normalize(sides[0]);
        length = dvec3_length(way_to_neighbour(s, fmin(LONGEST_ASPECT * width, longest)));
    } else {
        affine axes = affine_look_at(s.normal, (dvec3){0, 0, 0});
        width = longest / 6;
        sides[0] = dvec3_scale(affine_column(&axes, 0), width);
    }
    sides[1] = dvec3_scale(dvec3_cross(s.normal, sides[0]), length > 0 ? length / width : 1);
}

static bool give_tile(const tiling *work, const tree *t, const located *own) {
    search s = {t, own, position_of(t, own->index), normal_of(t, own->index), .visits = 0};
    dvec3 sides[2], corners[4];
    find_sides(s, work->longest, sides);
    for (int i = 0; i < 4; i++)
        corners[i] = dvec3_add(s.from, dvec3_add(dvec3_scale(sides[0], i == 1 || i == 2 ? REACH : -REACH),
                                                 dvec3_scale(sides[1], i >= 2 ? REACH : -REACH)));
    return work->take(work->user,
                      &(sensor_piece){t->run->first + own->index, GNR_NONE, 4, corners, s.normal});
}

static bool tile_run(void *user, const gnr_sensor_range *run) {
    const tiling *work = user;
    tree t = {run, calloc(run->count, sizeof *t.points), calloc(run->count, sizeof *t.axes)};
    bool ok = (t.points && t.axes) || FAIL(work->why, "out of memory");
    for (uint32_t i = 0; ok && i < run->count; i++) {
        dvec3 p = dvec3_sub(position_of(&t, i), position_of(&t, 0));
        t.points[i] = (located){{(float)p.x, (float)p.y, (float)p.z}, i};
    }
    if (ok)
        build(&t, 0, run->count, &(rng){1});
    for (uint32_t i = 0; ok && i < run->count; i++)
        ok = !census_picks(run->first + t.points[i].index, work->stride) || give_tile(work, &t, &t.points[i]);
    free(t.points);
    free(t.axes);
    return ok;
}

bool tiles_walk(const gnr_sensors *sensors, double longest, uint32_t stride, piece_taker take, void *user,
                failure *why) {
    return census_walk(sensors, tile_run, &(tiling){longest, stride, take, user, why}, why);
}
