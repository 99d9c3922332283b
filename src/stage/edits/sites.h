// Parts a mesh that holds a site in map coordinates together with something far from it, such as a survey's
// marker near zero. One local origin cannot serve both.
#ifndef GNOMON_STAGE_EDITS_SITES_H
#define GNOMON_STAGE_EDITS_SITES_H

#include "scene/scene.h"

// Each instance of such a mesh becomes one for each part. False when memory runs out.
bool sites_split(scene *s);

#endif
