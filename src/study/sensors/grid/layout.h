// The cells of one sheet, which all its instances of one size and tilt share.
//
// The triangles fall into charts, each with a lattice of square cells. A flat face has a chart of its own.
// Curved surfaces and small faces share six more, which look along the axes. A chart is split into patches
// of a few thousand cells. Only the patches' triangles and counts are kept, and cells are cut when read.
#ifndef GNOMON_STUDY_SENSORS_GRID_LAYOUT_H
#define GNOMON_STUDY_SENSORS_GRID_LAYOUT_H

#include "base/vectors.h"
#include "study/sensors/grid/sheet.h"
#include "study/sensors/list.h"

// A lattice's X counts columns and its Y rows, from 0. Its Z is the depth toward the front, in spacings.
typedef struct chart {
    affine lattice_from_mesh;
    uint32_t size[2];
    float snap[2];   // A vertex this near a line of the lattice is taken to lie on it.
    bool is_layered; // Its triangles may lie behind one another.
} chart;

typedef struct chart_member {
    uint32_t triangle;
    // A face about as small as a cell goes whole to the cell that holds the centre of this triangle of it.
    // With SCENE_NONE the lattice cuts the triangle.
    uint32_t home;
} chart_member;

// It runs from `lo` to just before `hi`, in columns and in rows.
typedef struct cell_block {
    uint32_t lo[2], hi[2];
} cell_block;

typedef struct grid_cell {
    dvec3 point; // The sensor, in the mesh's space.
    vec3 normal; // In the upright space.
    float area;
} grid_cell;

typedef struct patch {
    cell_block block;
    size_t first_member;
    uint32_t member_count, chart;
    uint32_t first_cell, cell_count;
    grid_cell *cells; // They are kept only where they are few for the triangles, and else null.
} patch;

typedef struct layout {
    const sheet *sheet;
    // The upright space is the world's, but for an instance's place and its turn about the vertical.
    affine upright_from_mesh;
    double spacing;
    double rounding; // How far the floats of the mesh may have moved a vertex.
    double demand;   // An estimate of the count of cells.
    double area;
    uint32_t user_count; // Of the instances that share it.
    uint64_t cell_count;
    LIST_OF(chart) charts;
    LIST_OF(patch) patches;
    LIST_OF(chart_member) members;
} layout;

// Sets `rounding`, `demand` and `area` from the fields above them.
void layout_measure(layout *l);

// Makes the charts and the patches, but does not count their cells. Returns false when memory runs out.
bool layout_plan(layout *l);

void layout_free(layout *l);

// Adds a chart, and the patches of these triangles on it.
bool layout_add_chart(layout *l, const chart *c, const chart_member *members, size_t count);

// Returns a triangle's normal in the upright space, as long as its area, and its longest edge's length.
dvec3 layout_area_vector(const layout *l, uint32_t triangle, double *longest_edge);

#endif
