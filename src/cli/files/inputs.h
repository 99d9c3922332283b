// The files that a job must not write: its sky, cameras, weather and sensors, its scenes, and all that they
// refer to. One that is missing counts too, or the next run would take our picture for the model's texture.
#ifndef GNOMON_CLI_FILES_INPUTS_H
#define GNOMON_CLI_FILES_INPUTS_H

#include "cli/flags/options.h"

#include <jansson.h>

// Each map leads to an input's description.
typedef struct inputs {
    json_t *by_inode; // Those that exist.
    json_t *by_name;  // All of them, with links resolved.
    json_t *missing;  // The same for those that do not exist, with their last part in lower case.
    bool is_out_of_memory;
} inputs;

// Call inputs_free whether or not this succeeds.
bool inputs_gather(inputs *in, const options *o, failure *why);
void inputs_free(inputs *in);

// Describes the input that a path leads to, as in "crate.png, which crate.gltf refers to"; or gives null.
const char *inputs_find(const inputs *in, const char *path);

// Calls `take` with each name in a folder that leads to an input, and with the input's description. A name
// may come twice. Stops, and is false, once `take` is false.
bool inputs_list_folder(const inputs *in, const char *folder,
                        bool (*take)(void *user, const char *name, const char *input), void *user);

#endif
