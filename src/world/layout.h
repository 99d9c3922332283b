// What every mesh has in common, whether it comes from CPU memory or from device buffers.
#ifndef GNOMON_WORLD_LAYOUT_H
#define GNOMON_WORLD_LAYOUT_H

#include "world/world.h"

// The arrays that a mesh keeps beside its positions and indices.
typedef struct mesh_arrays {
    uint32_t vertex_count;
    bool has_normals, has_sources, has_uvs, has_alphas, has_tints;
} mesh_arrays;

static inline bool is_tinted(const gn_mesh_desc *d) {
    return d->opacity == GN_OPACITY_TRANSLUCENT &&
           d->transmittance[0] + d->transmittance[1] + d->transmittance[2] > 0;
}

// Checks all of a descriptor but its arrays and their strides.
gn_result gn_check_mesh(const gpu *g, const gn_mesh_desc *d, bool has_indices);

// Returns a mesh with its properties and the offsets of its geometry. It owns nothing.
world_mesh gn_lay_out_mesh(const gn_mesh_desc *d, const mesh_arrays *arrays);

// The first returns a record that lacks its addresses, and the second adds them. `map` may be null.
alpha_record gn_describe_alpha(const gn_mesh_desc *d, const alpha_peaks *map, const world_mesh *mesh);
alpha_record gn_link_alpha(const gn_world *world, const world_mesh *mesh, alpha_record record);

#endif
