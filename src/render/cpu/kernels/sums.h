// The kernels of a sum over directions, which C calls. Include the records first.
#ifndef GNOMON_CPU_KERNELS_SUMS_H
#define GNOMON_CPU_KERNELS_SUMS_H

#ifdef __cplusplus
extern "C" {
#endif

#define MOST_SPAN_DIRECTIONS 8192u

typedef struct cpu_direction {
    vec3 toward;
    float weight;
    u32 run; // The span's runs are numbered from 0, without the empty ones.
} cpu_direction;

// A span is some directions that follow each other in a sum: either whole runs, or a piece of one.
typedef struct cpu_span {
    u32 count, run_count;
    bool weighs_by_cosine;
    bool ends_a_run;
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

typedef struct cpu_span_sum {
    double total;
    float least, most; // Of any one run.
} cpu_span_sum;

void cpu_sort_span(cpu_span *span);

// Moves a point along its normal, until it is clear of the triangles that it lies on. No triangle is placed
// by terms that are larger than its own size, the point's coordinates and `placing_size`.
void cpu_lift_point(const cpu_world *world, u32 mask, float placing_size, cpu_point *point);

// Writes a sum for each point, which does not depend on the other points. Returns how many rays it took.
// It asks `goes_on` before each point.
uint64_t cpu_sum_span(const cpu_world *world, u32 mask, const cpu_span *span, u32 count,
                      const cpu_point *points, cpu_span_sum *sums, bool (*goes_on)(void *user), void *user);

#ifdef __cplusplus
}
#endif

#endif
