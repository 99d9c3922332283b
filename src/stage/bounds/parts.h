// What can be seen of one mesh in one material, in the mesh's own space.
#ifndef GNOMON_STAGE_BOUNDS_PARTS_H
#define GNOMON_STAGE_BOUNDS_PARTS_H

#include "stage/bounds/clear.h"
#include "stage/bounds/strays.h"

// Some of its triangles, summed.
typedef struct cluster {
    piece piece;
    dvec3 facing; // the shares of their area that face along each axis
    bool is_flat; // they all face one way, or the opposite
    uint32_t point_count;
    float *points; // their corners, 3 floats each
} cluster;

// What is a stray beside its mesh may be none beside the whole scene, so both are kept.
typedef struct part {
    cluster clusters[2]; // by piece_kind
} part;

// `positions` stand in for the mesh's own. Clear triangles are left out, and those that are
// partly clear are cut into at most `most_fragments` in all. False when memory runs out. Needs part_free
// either way.
bool part_of_seen(part *out, const scene *s, const scene_instance *instance, const float *positions,
                  alpha_pyramids *pyramids, double most_fragments);

// Every corner of every triangle, as the body.
bool part_of_all(part *out, const scene_mesh *mesh, const float *positions);

// A solid box in the world, as a part about its own centre.
bool part_of_box(part *out, dbox box, affine *world_from_mesh);

void part_free(part *p);

// A cluster under a transform. Its area is an estimate, which is 0 where the transform leaves none.
piece cluster_mapped(const cluster *c, const affine *map);

#endif
