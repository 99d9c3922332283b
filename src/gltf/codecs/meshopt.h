// KHR_meshopt_compression and EXT_meshopt_compression, which compress a buffer view as a whole.
#ifndef GNOMON_GLTF_CODECS_MESHOPT_H
#define GNOMON_GLTF_CODECS_MESHOPT_H

#include "gltf/reader.h"

// The first extension adds to the second, and an older meshoptimizer lacks the additions. Returns null, or
// the one that this view uses and the library lacks.
const char *meshopt_find_lack(reader *r, const json_t *extension, bytes compressed);

// Returns the view's bytes in scratch. Their data is null after a failure.
bytes meshopt_decompress(reader *r, const json_t *extension, bytes compressed);

#endif
