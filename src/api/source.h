// Finds and loads what a gnr_load_desc names: a glTF file, a reference scene or a scene of the suite.
#ifndef GNOMON_API_SOURCE_H
#define GNOMON_API_SOURCE_H

#include "gltf/gltf.h"

#include <gnomon/render.h>

#include <limits.h>

// Gives the path of the glTF file that the scene is built from, or an empty one if it needs none.
bool source_find_file(const gnr_load_desc *desc, char path[PATH_MAX], failure *why);

// `report` may be null. A failure leaves both empty.
bool source_load(const gnr_load_desc *desc, scene *out, gltf_report *report, failure *why);

#endif
