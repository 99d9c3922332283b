// Resolves paths and their symbolic links, whether or not a file is there.
#ifndef GNOMON_BASE_PATH_H
#define GNOMON_BASE_PATH_H

#include <limits.h>
#include <stdbool.h>

// Works like realpath, but a part that is missing stays as it is written, and a dangling link is followed.
// Returns false for a loop of links or a result that is too long.
bool path_resolve(const char *path, char resolved[PATH_MAX]);

// Resolves the folder that a file's path names. The file itself may be a link to another folder.
bool path_resolve_folder(const char *file, char resolved[PATH_MAX]);

// Resolves `path` from `folder`, and returns true only if it ends inside `root`. Both of those must be
// resolved already. The answer does not depend on which files and folders exist outside `root`.
bool path_resolve_inside(const char *root, const char *folder, const char *path, char resolved[PATH_MAX]);

// Letter case does not matter. `extension` has its dot.
bool path_has_extension(const char *path, const char *extension);

#endif
