// Frees what a scene no longer uses.
#ifndef GNOMON_SCENE_SWEEP_H
#define GNOMON_SCENE_SWEEP_H

#include "scene/scene.h"

// Drops the removed instances, and the images and names that nothing else refers to. The others close up in
// their order. Returns false, and changes nothing, when memory runs out.
bool scene_sweep(scene *s);

#endif
