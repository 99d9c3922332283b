// Tells a mesh that bounds a volume from a sheet, and spreads points over it.
#ifndef GNOMON_SCENE_CLOSURE_H
#define GNOMON_SCENE_CLOSURE_H

#include "scene/texel.h"

typedef enum closure {
    CLOSURE_SHEET,
    CLOSURE_NEARLY_CLOSED, // Most lines that enter it leave it again, as with a tube or a cup of one wall.
    CLOSURE_CLOSED,
} closure;

// It judges the shape at rest, so seams, split vertices and T-junctions do not matter.
closure mesh_closure(const scene_mesh *mesh);

// Returns a triangle's normal times twice its area.
dvec3 triangle_area_vector(const scene_mesh *mesh, uint32_t triangle);

// Fills `points` with points that each stand for an equal share of the mesh's area.
void mesh_spread_points(const scene_mesh *mesh, uint32_t count, triangle_point *points);

#endif
