// Finds the flat faces of a sheet: the sets of triangles that touch and lie in one plane.
#ifndef GNOMON_STUDY_SENSORS_GRID_FACES_H
#define GNOMON_STUDY_SENSORS_GRID_FACES_H

#include "study/sensors/grid/layout.h"

typedef struct flat_face {
    uint32_t first, count; // In `triangles`.
    // Faces that meet at a slight angle are the facets of one smooth surface, which this face stands for.
    uint32_t smooth;
    bool is_facet;
    double area, smooth_area;
} flat_face;

typedef struct face_set {
    const layout *layout;
    LIST_OF(flat_face) faces;
    uint32_t *triangles; // Face by face. Those with no area are left out.

    // For each triangle.
    vec3 *normals;
    uint32_t *face_of;
    // For each vertex, the first at its place, and for each of those the triangles around it.
    uint32_t *welded, *fan_starts, *fans;
} face_set;

// Returns false when memory runs out. Call faces_free either way.
bool faces_find(face_set *set, const layout *l);
void faces_free(face_set *set);

// Returns the level direction that most of a level face's outline runs along or across.
dvec3 face_direction(const face_set *set, const flat_face *face);

#endif
