// Reads the container of a model: plain JSON, or the chunks of a binary glTF (GLB).
#ifndef GNOMON_GLTF_IO_CONTAINER_H
#define GNOMON_GLTF_IO_CONTAINER_H

#include "gltf/reader.h"

// Opens `r->path`, parses its JSON into `r->root`, finds its binary chunk and checks its version.
bool read_container(reader *r);

// Finds the byte range of an open file's JSON, even in a truncated file. It validates nothing.
void container_find_json(int file, uint64_t size, uint64_t *start, uint64_t *end);

#endif
