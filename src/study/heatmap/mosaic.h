// Gathers flat polygons, each of one unlit colour, into meshes of a heatmap.
#ifndef GNOMON_STUDY_HEATMAP_MOSAIC_H
#define GNOMON_STUDY_HEATMAP_MOSAIC_H

#include "study/heatmap/heatmap.h"

// Mosaics come before any other mesh of the heatmap, and use its material 0.
typedef struct mosaic {
    heatmap *map;
    const char *name;
    bool keeps_values;

    scene_mesh mesh;
    float *values;
    uint32_t capacity; // In vertices, and in triangles.
    bool is_out_of_memory;
} mosaic;

// The polygon is convex, and its corners are in the world. `color` is linear RGBA.
void mosaic_add(mosaic *s, const dvec3 *corners, uint32_t count, const float color[4], float value);

// Returns false if memory ran out at any time. Either way the mosaic holds none afterwards.
bool mosaic_finish(mosaic *s);

#endif
