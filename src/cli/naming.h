// Where `render` puts each picture.
#ifndef GNOMON_CLI_NAMING_H
#define GNOMON_CLI_NAMING_H

#include "cli/options.h"

#include <limits.h>

// Whether the output names a folder, in which each scene's picture goes by the scene's name.
bool naming_is_folder(const options *o);

bool naming_is_film(const options *o);

// Any failure is wrong usage, such as an unknown extension, or two scenes that would share a file.
bool naming_check(const options *o, failure *why);

// The file of scene number `index`. `frame` is read only in a sequence of pictures.
bool naming_path(const options *o, uint32_t index, uint32_t frame, char path[PATH_MAX], failure *why);

// The first numbered name in the current folder that is free.
void naming_screenshot(const char *scene_name, char path[PATH_MAX]);

#endif
