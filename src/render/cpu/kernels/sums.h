// The kernels of a sum over directions, which C calls. Include the records first.
#ifndef GNOMON_CPU_KERNELS_SUMS_H
#define GNOMON_CPU_KERNELS_SUMS_H

#include "render/sums/span_sum.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cpu_direction {
    vec3 toward;
    float weight;
    u32 run;
} cpu_direction;

// A span of render/sums/spans.h, laid out for packets.
typedef struct cpu_span {
    u32 count, run_count;
    bool weighs_by_cosine;
    cpu_direction directions[MOST_SPAN_DIRECTIONS];
    // cpu_sort_span fills these, in an order that keeps close directions together.
    float x[MOST_SPAN_DIRECTIONS], y[MOST_SPAN_DIRECTIONS], z[MOST_SPAN_DIRECTIONS];
    float weights[MOST_SPAN_DIRECTIONS];
    u32 runs[MOST_SPAN_DIRECTIONS];
} cpu_span;

// It is in trace space, and its normal has unit length.
typedef struct cpu_point {
    vec3 position, normal;
} cpu_point;

void cpu_sort_span(cpu_span *span);

// Moves a point until it is clear of the triangles that it lies on. No triangle is placed
// by terms that are larger than its own size, the point's coordinates and `placing_size`.
void cpu_lift_point(const cpu_world *world, u32 mask, float placing_size, cpu_point *point);

// A triangle, as a point near it finds it.
typedef struct cpu_near_triangle {
    u32 instance; // From 1.
    vec3 normal;  // It has unit length, and points to the front.
    float height; // Of the point, over the triangle's plane.
    float aside;  // How far the point lies beyond its edges and their rounding. It is negative within them.
    float offset; // The bound on the rounding of a height, as cpu_lift_point takes it.
} cpu_near_triangle;

// Visits the triangles that lie within `radius` of a point and their rounding, and perhaps others. `visit`
// returns a radius that will do from then on.
void cpu_visit_near_triangles(const cpu_world *world, u32 mask, float placing_size, vec3 position,
                              float radius, float (*visit)(void *user, const cpu_near_triangle *t),
                              void *user);

// Writes a sum for each point, which does not depend on the other points. Returns how many rays it took.
// Unless `terms` is null, it has an array for each point, which gets the sum of each run. It asks `goes_on`
// before each point.
uint64_t cpu_sum_span(const cpu_world *world, u32 mask, const cpu_span *span, u32 count,
                      const cpu_point *points, span_sum *sums, float *const *terms,
                      bool (*goes_on)(void *user), void *user);

#ifdef __cplusplus
}
#endif

#endif
