// Reduces one mesh in one material to the points and totals that the survey needs, in the mesh's own space.
#ifndef GNOMON_STAGE_BOUNDS_CLUSTERS_H
#define GNOMON_STAGE_BOUNDS_CLUSTERS_H

#include "stage/bounds/strays.h"
#include "stage/bounds/transparency.h"

// A cluster sums up some of a mesh's triangles.
typedef struct cluster {
    piece piece;
    dvec3 facing; // The shares of their area that face along each axis.
    bool is_flat; // They all face one way, or the opposite way.
    uint32_t point_count;
    float *points; // Their corners, as 3 floats each.
} cluster;

// A mesh has one cluster for its body and one for its strays. Both are kept, since what is a stray beside its
// mesh may be none beside the whole scene.
typedef struct mesh_clusters {
    cluster clusters[2]; // They are indexed by piece_kind.
} mesh_clusters;

// Clusters what can be seen of an instance, with `positions` in place of the mesh's own. Transparent
// triangles are left out, and partly transparent ones are subdivided into at most `most_fragments` in all.
// Like the next two, it returns false when memory runs out, and needs mesh_clusters_free either way.
bool cluster_visible(mesh_clusters *out, const scene *s, const scene_instance *instance,
                     const float *positions, alpha_pyramids *pyramids, double most_fragments);

// Puts every corner of every triangle in the body.
bool cluster_all(mesh_clusters *out, const scene_mesh *mesh, const float *positions);

// Makes the body a solid box of the world, measured from its own centre.
bool cluster_box(mesh_clusters *out, dbox box, affine *world_from_mesh);

void mesh_clusters_free(mesh_clusters *p);

// Returns a cluster's totals under a transform. The area is an estimate, and is 0 where the transform
// collapses it.
piece cluster_mapped(const cluster *c, const affine *map);

#endif
