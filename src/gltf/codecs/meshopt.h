// EXT_meshopt_compression, which compresses a buffer view as a whole.
#ifndef GNOMON_GLTF_CODECS_MESHOPT_H
#define GNOMON_GLTF_CODECS_MESHOPT_H

#include "gltf/reader.h"

// Returns the view's bytes in scratch. Their data is null after a failure.
bytes meshopt_decompress(reader *r, const json_t *extension, bytes compressed);

#endif
