// Adds a mesh as a loader does, by building it first.
#ifndef GNOMON_TESTS_BUILT_H
#define GNOMON_TESTS_BUILT_H

#include "gpu/gpu.h"
#include "support/unit.h"

// `map` is what the mesh's alpha map was built from, or null.
static inline gn_result add_built_with(gn_world *world, const gn_mesh_desc *desc,
                                       const gn_built_alpha_map *map, gn_mesh *mesh) {
    gn_build_desc build = gn_default_build();
    gn_built_mesh *built;
    assert_int_equal(gn_get_build_desc(world, &build), GN_SUCCESS);
    TRY(gn_build_mesh(&build, desc, map, &built));
    gn_result result = gn_add_built_mesh(world, built, desc->alpha_map, mesh);
    gn_release_built_mesh(built);
    return result;
}

static inline gn_result add_built(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh) {
    return add_built_with(world, desc, NULL, mesh);
}

#endif
