// The `build` of each reference scene.
#ifndef GNOMON_SCENE_REFERENCE_BUILDERS_H
#define GNOMON_SCENE_REFERENCE_BUILDERS_H

#include "scene/reference/reference.h"

bool reference_build_shadows(scene *s, const reference_options *options, failure *why);
bool reference_build_town(scene *s, const reference_options *options, failure *why);

#endif
