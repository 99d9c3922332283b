// The outside of a file: plain JSON, or the chunks of a binary glTF.
#ifndef GNOMON_GLTF_IO_CONTAINER_H
#define GNOMON_GLTF_IO_CONTAINER_H

#include "gltf/reader.h"

// Opens `r->path`, parses its JSON into `r->root`, finds its binary chunk and checks its version.
bool read_container(reader *r);

// Where the JSON of an open file lies, as far as it is there. It checks nothing.
void container_find_json(int file, uint64_t size, uint64_t *start, uint64_t *end);

#endif
