// Reads what a URI refers to: its own data, or a file inside the asset root by a relative path. Nothing else
// is ever opened.
#ifndef GNOMON_GLTF_IO_URI_H
#define GNOMON_GLTF_IO_URI_H

#include "gltf/reader.h"

// Reads up to `most` bytes into scratch. Returns null, or the reason that they cannot be read.
const char *uri_read(reader *r, const char *uri, uint64_t most, bytes *out);

// Decodes the path that a URI names, even an absolute one, which is never read. `path` must have room for the
// URI. Returns false if it names no file.
bool uri_to_path(const char *uri, char *path);

// Returns the URI as a message should name it, since a data URI is too long to show.
const char *uri_label(const char *uri);

// Works like uri_to_path for any URI but a data URI, and gives only its last name, without a query.
bool uri_to_file_name(const char *uri, char *name);

#endif
