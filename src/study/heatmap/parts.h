// The instances of a model that a heatmap shows in grey, in their current pose.
#ifndef GNOMON_STUDY_HEATMAP_PARTS_H
#define GNOMON_STUDY_HEATMAP_PARTS_H

#include "study/heatmap/heatmap.h"

typedef struct model_part {
    const scene_instance *instance;
    const scene_mesh *mesh;
    float *posed; // Positions in place of the mesh's own, or null.
    affine world_from_mesh;
    dbox bounds;
    double cut; // Above this height only its upright faces are kept. It is INFINITY for a whole part.
} model_part;

typedef struct model_parts {
    uint32_t count;
    model_part *all;
    dbox bounds;
} model_parts;

// Returns false when memory runs out. Needs parts_free either way.
bool parts_gather(const heatmap_source *source, model_parts *parts);
void parts_free(model_parts *parts);

// Gives a triangle's corners in the world.
void part_triangle(const model_part *part, uint32_t triangle, dvec3 corners[3]);

#endif
