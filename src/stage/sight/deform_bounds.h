// Bounds skinned and morphed instances conservatively, without a pass over the vertices of each.
#ifndef GNOMON_STAGE_SIGHT_DEFORM_BOUNDS_H
#define GNOMON_STAGE_SIGHT_DEFORM_BOUNDS_H

#include "scene/scene.h"

typedef struct deform_bounds {
    const scene *scene;
    uint32_t mesh_count;
    struct mesh_ranges *of_mesh;
} deform_bounds;

// Returns false when memory runs out. Call deform_bounds_end either way.
bool deform_bounds_begin(deform_bounds *all, const scene *s);
void deform_bounds_end(deform_bounds *all);

// Finds a box in the world that holds an instance in the current pose. Returns false when memory runs out.
bool deform_bounds_box(deform_bounds *all, const scene_instance *instance, dbox *box);

#endif
