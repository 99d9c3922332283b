// Bounds on how far skins and morph targets move a mesh, which take no pass over its vertices for each
// instance.
#ifndef GNOMON_STAGE_SIGHT_SWAY_H
#define GNOMON_STAGE_SIGHT_SWAY_H

#include "scene/scene.h"

typedef struct sways {
    const scene *scene;
    uint32_t mesh_count;
    struct sway *of_mesh;
} sways;

// False when memory runs out. Needs sways_end either way.
bool sways_begin(sways *all, const scene *s);
void sways_end(sways *all);

// A box in the world that holds an instance in the current pose. False when memory runs out.
bool sway_box(sways *all, const scene_instance *instance, dbox *box);

#endif
