// A k-d tree halves the cloud into small groups, and neighbours are sought only within each. That overstates
// a distance a little at a group's edge, but takes a time that no arrangement of the points can spoil.
#include "gltf/solids/spacing.h"

#include "base/integers.h"
#include "base/rank_split.h"
#include "gltf/solids/build.h"

#include <float.h>
#include <stdlib.h>

#define LARGEST_GROUP 64
#define NEIGHBOURS 4
#define OUTERMOST 3
#define PROBES 9 // The points of a group whose neighbours are sought.

// Keeps the `room` least values in order.
static void keep_least(double *values, uint32_t *count, uint32_t room, double value) {
    if (*count == room && value >= values[room - 1])
        return;
    uint32_t place = *count < room ? (*count)++ : room - 1;
    for (; place > 0 && values[place - 1] > value; place--)
        values[place] = values[place - 1];
    values[place] = value;
}

// The outermost samples are passed over. A cut that one stray had chosen could run along a flat surface, and
// leave each side with half its density.
static int longest_axis(const located *points, uint32_t count) {
    int best = 0;
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double lows[OUTERMOST + 1] = {0}, highs[OUTERMOST + 1] = {0};
        uint32_t low_count = 0, high_count = 0;
        for (uint32_t i = 0; i < count; i += 1 + count / LARGEST_GROUP) {
            keep_least(lows, &low_count, OUTERMOST + 1, points[i].at[axis]);
            keep_least(highs, &high_count, OUTERMOST + 1, -points[i].at[axis]);
        }
        double length = -highs[OUTERMOST] - lows[OUTERMOST];
        best = length > longest ? axis : best;
        longest = fmax(length, longest);
    }
    return best;
}

// Returns 0 if all the points coincide.
static float measure_group(const located *points, uint32_t count) {
    double reaches[PROBES];
    uint32_t probe_count = min_u32(count, PROBES), reach_count = 0;
    for (uint32_t probe = 0; probe < probe_count; probe++) {
        dvec3 from = dvec3_from_floats(points[probe * count / probe_count].at);
        double squares[NEIGHBOURS];
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++) {
            dvec3 gap = dvec3_sub(dvec3_from_floats(points[i].at), from);
            if (dvec3_dot(gap, gap) > 0)
                keep_least(squares, &found, NEIGHBOURS, dvec3_dot(gap, gap));
        }
        if (found > 0)
            keep_least(reaches, &reach_count, PROBES, squares[found - 1]);
    }
    return reach_count ? (float)fmin(sqrt(reaches[reach_count / 2]), FLT_MAX) : 0;
}

typedef struct measuring {
    float *spacings;
    located *groups; // The first coordinate of each is the spacing of a group that has one.
    uint32_t group_count;
    rng random;
} measuring;

static void measure(measuring *m, located *points, uint32_t count) {
    if (count > LARGEST_GROUP) {
        gn_split_at_rank(points, count, count / 2, longest_axis(points, count), &m->random);
        measure(m, points, count / 2);
        measure(m, points + count / 2, count - count / 2);
        return;
    }
    float spacing = measure_group(points, count);
    for (uint32_t i = 0; i < count; i++)
        m->spacings[points[i].index] = spacing;
    if (spacing > 0)
        m->groups[m->group_count++].at[0] = spacing;
}

float *spacing_measure(reader *r, const scene_mesh *cloud, const affine *map, float *typical) {
    uint32_t count = cloud->vertex_count;
    located *points = reader_allocate(r, count, sizeof *points);
    measuring m = {.groups = reader_allocate(r, 1 + count / (LARGEST_GROUP / 2), sizeof *m.groups)};
    m.spacings = reader_allocate(r, count, sizeof *m.spacings);
    if (m.spacings) {
        for (uint32_t i = 0; i < count; i++) {
            points[i].index = i;
            store_finite(affine_point(map, dvec3_from_floats(cloud->positions + 3 * (size_t)i)),
                         points[i].at);
        }
        measure(&m, points, count);
        gn_split_at_rank(m.groups, m.group_count, m.group_count / 2, 0, &m.random);
        *typical = m.group_count ? m.groups[m.group_count / 2].at[0] : INFINITY;
        for (uint32_t i = 0; i < count; i++)
            m.spacings[i] = m.spacings[i] > 0 ? m.spacings[i] : *typical;
    }
    free(points);
    free(m.groups);
    return m.spacings;
}
