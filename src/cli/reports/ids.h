// What the numbers in the outputs ids, instance-ids and material-ids stand for.
#ifndef GNOMON_CLI_REPORTS_IDS_H
#define GNOMON_CLI_REPORTS_IDS_H

#include <gnomon/render.h>

#include <jansson.h>

// An object with a list of each kind, for a scene as it was loaded. It is null if memory runs out.
json_t *ids_describe(const gnr_scene *scene, const gnr_scene_info *info);

#endif
