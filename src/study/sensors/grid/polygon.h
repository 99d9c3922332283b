// Convex polygons on a chart's lattice.
#ifndef GNOMON_STUDY_SENSORS_GRID_POLYGON_H
#define GNOMON_STUDY_SENSORS_GRID_POLYGON_H

#include "study/sensors/grid/layout.h"

// A triangle in a square has at most 7, but rounding may dent it, and a cut then adds half as many again.
#define MOST_CORNERS 13

typedef struct lattice_point {
    double at[2];
} lattice_point;

typedef struct polygon {
    uint32_t count;
    lattice_point corners[MOST_CORNERS];
} polygon;

typedef struct lattice_triangle {
    lattice_point corners[3];
    double depths[3];
    double area; // It is negative if the corners run clockwise.
} lattice_triangle;

lattice_triangle chart_project(const chart *c, const sheet *s, uint32_t triangle);

// Returns the one cell of a member that goes whole.
cell_block chart_find_home(const chart *c, const sheet *s, chart_member member);

// Its corners run counter-clockwise.
void polygon_of_triangle(const lattice_triangle *t, polygon *p);

// Gives the part between two lines across an axis. New corners lie exactly on them.
void polygon_clip(const polygon *p, int axis, double lo, double hi, polygon *part);
void polygon_clip_to_block(const polygon *p, cell_block block, polygon *part);

// Returns the cells that its bounds reach into.
cell_block polygon_cells(const polygon *p);

// Returns the area, and gives the centroid unless that is 0.
double polygon_measure(const polygon *p, lattice_point *centroid);

// Returns the barycentric weights of a point, of which some are negative if it lies outside.
static inline triangle_point lattice_unproject(const lattice_triangle *t, uint32_t triangle,
                                               lattice_point p) {
    const double *a = t->corners[0].at, *b = t->corners[1].at, *c = t->corners[2].at;
    double x = p.at[0] - a[0], y = p.at[1] - a[1];
    return (triangle_point){triangle, (x * (c[1] - a[1]) - y * (c[0] - a[0])) / (2 * t->area),
                            (y * (b[0] - a[0]) - x * (b[1] - a[1])) / (2 * t->area)};
}

static inline double lattice_depth(const lattice_triangle *t, triangle_point p) {
    return t->depths[0] + p.u * (t->depths[1] - t->depths[0]) + p.v * (t->depths[2] - t->depths[0]);
}

// Unlike fmin and fmax, these compile to one instruction.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

#endif
