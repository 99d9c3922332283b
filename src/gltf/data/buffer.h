// Buffers and their views. Each is read, or decompressed, when it is first needed, and lasts the whole load.
#ifndef GNOMON_GLTF_DATA_BUFFER_H
#define GNOMON_GLTF_DATA_BUFFER_H

#include "gltf/json.h"

// Returns the bytes of a buffer view. Their data is null after a failure.
bytes view_bytes(reader *r, entry view);

#endif
