// A grid's own copy of an instance's triangles, in their pose and wound toward their fronts. Staging and
// edits may replace a scene's meshes and images, so the grid cannot borrow them.
#ifndef GNOMON_STUDY_SENSORS_GRID_SHEET_H
#define GNOMON_STUDY_SENSORS_GRID_SHEET_H

#include "scene/texel.h"

typedef struct sheet {
    scene_mesh mesh;
    struct cut_out *cut_out; // It is null if no part is clear.
} sheet;

// Whether alpha may make some or all of an instance clear.
bool may_be_clear(const scene *s, const scene_instance *instance);

// Each returns false when memory runs out. Call sheet_free either way. `texels` has a place for a copy of
// each of the scene's images, which the sheets share and the caller frees.
bool sheet_copy(sheet *to, const scene *s, const scene_instance *instance, uint8_t **texels,
                affine *world_from_mesh);
bool sheet_make_square(sheet *to); // It faces up, and runs from 0 to 1 along X and Z.
void sheet_free(sheet *s);

bool sheet_is_solid_at(const sheet *s, triangle_point point);

static inline dvec3 sheet_corner(const sheet *s, uint32_t triangle, int corner) {
    return dvec3_from_floats(s->mesh.positions +
                             3 * (size_t)s->mesh.indices[3 * (size_t)triangle + (size_t)corner]);
}

static inline dvec3 sheet_point(const sheet *s, triangle_point p) {
    dvec3 first = sheet_corner(s, p.triangle, 0);
    return dvec3_add(first, dvec3_add(dvec3_scale(dvec3_sub(sheet_corner(s, p.triangle, 1), first), p.u),
                                      dvec3_scale(dvec3_sub(sheet_corner(s, p.triangle, 2), first), p.v)));
}

#endif
