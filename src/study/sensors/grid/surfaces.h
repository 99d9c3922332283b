// Chooses the instances that a grid covers, and names the surface that each belongs to.
#ifndef GNOMON_STUDY_SENSORS_GRID_SURFACES_H
#define GNOMON_STUDY_SENSORS_GRID_SURFACES_H

#include "base/failure.h"
#include "scene/scene.h"

// Gives each instance the name of its surface, which the scene owns, or null if it is left out. With no
// `names` it takes all that have a surface. Fails for a name that chooses nothing.
bool surfaces_choose(const scene *s, const char *const *names, uint32_t name_count, const char **surface_of,
                     failure *why);

#endif
