// UASTC: blocks of 4 x 4 texels, each in one of 19 modes. A texel lies between its subset's two endpoints.
#ifndef GNOMON_GLTF_CODECS_KTX2_UASTC_H
#define GNOMON_GLTF_CODECS_KTX2_UASTC_H

#include "gltf/codecs/ktx2/header.h"

#define UASTC_BLOCK_SIZE 16

// Returns null, or the cause of its failure. An invalid block, which a GPU would show as magenta, is damage.
const char *uastc_decode(const ktx2_header *h, const uint8_t *blocks, uint8_t *pixels);

#endif
