// Chooses local origins for meshes whose vertices hold map coordinates. Rounding error grows with a float's
// magnitude, so such a mesh is stored relative to an origin, which its instances' transforms add back in
// doubles. The subtraction is exact for every vertex in the mesh's core.
#ifndef GNOMON_BASE_ORIGIN_H
#define GNOMON_BASE_ORIGIN_H

#include "base/anchor.h"

#include <stddef.h>

typedef struct mesh_extent {
    dbox bounds; // It holds only the vertices in use, since meshes often share one large vertex buffer.
    // The site is a compact set of vertices that lies far from the others and from zero. It is nearly always
    // empty.
    dbox site;
    // The core is the part that an origin must keep exact. It leaves out vertices at (0, 0, 0), where
    // exporters put those that have no position. If the site has most of the triangles' corners, the core is
    // the site, and the other vertices are rounded as coarsely as the site's were.
    dbox core;
} mesh_extent;

typedef struct origin_choice {
    dbox core;
    vec3 origin;
    bool is_fixed; // Its origin was chosen earlier, and its neighbours may share it.
    uint32_t mesh; // The caller's index for the mesh.
} origin_choice;

mesh_extent gn_measure_mesh(const vec3 *positions, const uint32_t *indices, size_t index_count);

// Returns whether a mesh would gain precision from a local origin.
bool gn_is_far(dbox core);

// Sets the origins that are not fixed, and reorders the array. Meshes that touch get the same origin wherever
// one serves them all, so that they round alike and no crack opens between them. It is zero for those that
// are not far.
void gn_choose_origins(origin_choice *choices, uint32_t count);

// Returns the origin for a mesh whose vertices have moved: `last` if that still suits it, or else a new one.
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

// Returns the transform that does to vertices relative to `origin` what `a` does to the original vertices.
static inline affine affine_from_origin(const affine *a, vec3 origin) {
    return affine_from_columns(affine_column(a, 0), affine_column(a, 1), affine_column(a, 2),
                               affine_point(a, dvec3_from_vec3(origin)));
}

#endif
