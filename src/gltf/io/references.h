// The files that a glTF file refers to, found without loading it.
#ifndef GNOMON_GLTF_IO_REFERENCES_H
#define GNOMON_GLTF_IO_REFERENCES_H

#include <stdbool.h>

// Calls `take` with the path of every "uri" in the file's JSON, even if it is unused, missing or outside the
// asset root, and even in a file that is too broken to load. Stops and returns false as soon as `take` does.
// Only the JSON is read, and no other file is opened.
bool gltf_list_references(const char *path, bool (*take)(void *user, const char *path), void *user);

#endif
