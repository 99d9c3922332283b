// What can be seen of one mesh in one material, in the mesh's own space.
#ifndef GNOMON_STAGE_BOUNDS_CLUSTERS_H
#define GNOMON_STAGE_BOUNDS_CLUSTERS_H

#include "stage/bounds/strays.h"
#include "stage/bounds/transparency.h"

// Some of its triangles, summed.
typedef struct cluster {
    piece piece;
    dvec3 facing; // the shares of their area that face along each axis
    bool is_flat; // they all face one way, or the opposite
    uint32_t point_count;
    float *points; // their corners, 3 floats each
} cluster;

// What is a stray beside its mesh may be none beside the whole scene, so both are kept.
typedef struct mesh_clusters {
    cluster clusters[2]; // by piece_kind
} mesh_clusters;

// `positions` stand in for the mesh's own. Clear triangles are left out, and those that are
// partly clear are cut into at most `most_fragments` in all. False when memory runs out. Needs
// mesh_clusters_free either way.
bool cluster_visible(mesh_clusters *out, const scene *s, const scene_instance *instance,
                     const float *positions, alpha_pyramids *pyramids, double most_fragments);

// Every corner of every triangle, as the body.
bool cluster_all(mesh_clusters *out, const scene_mesh *mesh, const float *positions);

// A solid box in the world, as a part about its own centre.
bool cluster_box(mesh_clusters *out, dbox box, affine *world_from_mesh);

void mesh_clusters_free(mesh_clusters *p);

// A cluster under a transform. Its area is an estimate, which is 0 where the transform leaves none.
piece cluster_mapped(const cluster *c, const affine *map);

#endif
