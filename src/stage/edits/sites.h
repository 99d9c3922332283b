// Splits a mesh that holds a site in map coordinates together with something far from it, such as a
// surveyor's marker near zero. One local origin cannot keep both precise.
#ifndef GNOMON_STAGE_EDITS_SITES_H
#define GNOMON_STAGE_EDITS_SITES_H

#include "scene/scene.h"

// Each instance of such a mesh becomes two. Returns false when memory runs out.
bool sites_split(scene *s);

#endif
