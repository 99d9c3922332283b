// Cuts a patch's triangles into pieces along its lattice, merges those into cells, and places their sensors.
#ifndef GNOMON_STUDY_SENSORS_GRID_CUTTER_H
#define GNOMON_STUDY_SENSORS_GRID_CUTTER_H

#include "study/sensors/grid/polygon.h"

typedef struct cut_triangle {
    chart_member member;
    lattice_triangle on_lattice;
    dvec3 normal;
    double stretch; // Its true area over its area on the lattice.
} cut_triangle;

typedef struct cut_piece {
    uint32_t triangle; // Among the cutter's.
    uint32_t square;   // In the patch's block, row by row.
    double area;       // On the lattice, without what is clear.
    lattice_point centre;
    double lo, hi; // Its depths, on a layered chart.
} cut_piece;

// It starts zeroed, and keeps its memory from one patch to the next.
typedef struct cutter {
    const layout *layout;
    const patch *patch;
    LIST_OF(cut_triangle) triangles;
    LIST_OF(cut_piece) loose, pieces;         // As they were cut, and cell by cell.
    LIST_OF(uint32_t) square_ends, cell_ends; // Each is an index in `pieces`.
} cutter;

// Finds the patch's cells, which are as many as `cell_ends`. Returns false when memory runs out.
bool cutter_cut(cutter *c, const layout *l, const patch *p);
void cutter_free(cutter *c);

static inline uint32_t cutter_first_piece(const cutter *c, uint32_t cell) {
    return cell ? c->cell_ends.at[cell - 1] : 0;
}

grid_cell cutter_cell(const cutter *c, uint32_t cell);

// Gives a piece's corners in the mesh's space, and returns their count.
uint32_t cutter_outline(const cutter *c, const cut_piece *piece, dvec3 corners[MOST_CORNERS]);

#endif
