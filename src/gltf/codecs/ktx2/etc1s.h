// ETC1S with BasisLZ. A slice names an endpoint and a selector for each block, and alpha is a second, grey
// slice.
#ifndef GNOMON_GLTF_CODECS_KTX2_ETC1S_H
#define GNOMON_GLTF_CODECS_KTX2_ETC1S_H

#include "gltf/codecs/ktx2/header.h"

// Returns null, or the cause of its failure.
const char *etc1s_decode(const ktx2_header *h, uint8_t *pixels);

#endif
