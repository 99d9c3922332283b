// Local origins for meshes whose vertices hold map coordinates. Rounding grows with a float's size, so such a
// mesh is stored less its origin, which its instances' transforms add back in doubles. The subtraction is
// exact for all of its core.
#ifndef GNOMON_BASE_ORIGIN_H
#define GNOMON_BASE_ORIGIN_H

#include "base/anchor.h"

#include <stddef.h>

typedef struct mesh_extent {
    dbox bounds; // of the vertices in use, as meshes often share one large vertex buffer
    // Around a compact set of them that lies far from the others and from zero; nearly always empty.
    dbox site;
    // What an origin must serve. It leaves out any vertex at 0, 0, 0, where exporters put one that has no
    // place. It is the site where that has most of the corners; the others are then rounded as the site's own
    // are.
    dbox core;
} mesh_extent;

typedef struct origin_choice {
    dbox core;
    vec3 origin;
    bool is_fixed; // its origin was chosen earlier, and its neighbours may share it
    uint32_t mesh; // the caller's number for it
} origin_choice;

mesh_extent gn_measure_mesh(const vec3 *positions, const uint32_t *indices, size_t index_count);

// Whether a mesh would gain by an origin.
bool gn_is_far(dbox core);

// Sets the origins that are not fixed, and reorders the array. Meshes that touch get the same origin wherever
// one serves them all, so that they round alike and no crack opens between them. It is zero for those that
// are not far.
void gn_choose_origins(origin_choice *choices, uint32_t count);

// For a mesh whose vertices have moved: its last origin if that still serves, or else a new one.
vec3 gn_follow_origin(dbox core, vec3 last);

static inline bool is_zero_origin(vec3 origin) {
    return origin.x == 0 && origin.y == 0 && origin.z == 0;
}

static inline vec3 vertex_less_origin(vec3 v, vec3 origin) {
    return (vec3){v.x - origin.x, v.y - origin.y, v.z - origin.z};
}

static inline dbox dbox_less_origin(dbox box, vec3 origin) {
    return (dbox){dvec3_sub(box.lo, dvec3_from_vec3(origin)), dvec3_sub(box.hi, dvec3_from_vec3(origin))};
}

// The map that does to vertices less `origin` what `a` does to the vertices.
static inline affine affine_from_origin(const affine *a, vec3 origin) {
    return affine_from_columns(affine_column(a, 0), affine_column(a, 1), affine_column(a, 2),
                               affine_point(a, dvec3_from_vec3(origin)));
}

#endif
