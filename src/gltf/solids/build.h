// Builds the triangles of dots and wires. Every corner of one has the attributes of the vertex that it
// surrounds, so colours, textures, skins and morph targets work as they do for any mesh.
#ifndef GNOMON_GLTF_SOLIDS_BUILD_H
#define GNOMON_GLTF_SOLIDS_BUILD_H

#include "gltf/reader.h"

// Solids are round in the world, however their mesh is stretched into it.
typedef struct solid_space {
    affine world_from_mesh, mesh_from_world; // Neither moves the origin, nor mirrors.
    dvec3 origin;                            // It is taken from every position.
} solid_space;

typedef struct dot_style {
    const float *radii; // There is one for each vertex, in the world's units.
    uint64_t dot_count; // The more there are in the whole file, the fewer faces each has.
    bool lies_flat;     // Each dot is a disc across its normal, if it has one.
    double sinking;     // A disc lies this many radii beneath its point.
} dot_style;

// Both take a mesh as geometry_open gives it. `out` starts zeroed, and is the caller's to free either way.
bool build_dots(reader *r, const scene_mesh *points, const solid_space *space, dot_style style,
                scene_mesh *out);
bool build_wires(reader *r, const scene_mesh *lines, const solid_space *space, double width, scene_mesh *out);

// Writes three floats, each as near as a finite one can be.
void store_finite(dvec3 v, float *out);

#endif
