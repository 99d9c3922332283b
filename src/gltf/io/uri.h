// What a URI of the file refers to: its own data, or a file inside the asset root by a relative path. Nothing
// else is ever opened.
#ifndef GNOMON_GLTF_IO_URI_H
#define GNOMON_GLTF_IO_URI_H

#include "gltf/reader.h"

// Reads up to `most` bytes into scratch. Gives null, or else why they cannot be had.
const char *uri_read(reader *r, const char *uri, uint64_t most, bytes *out);

// The path that a URI names, even an absolute one, which is never read. `path` has room for the URI. False
// where it names no file.
bool uri_to_path(const char *uri, char *path);

// The URI as a message names it: a data URI is too long to show.
const char *uri_label(const char *uri);

// The same for the last name alone of any URI but a data URI, without its query.
bool uri_to_file_name(const char *uri, char *name);

#endif
