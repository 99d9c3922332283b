// BasisLZ's global data: the endpoints and selectors that ETC1S blocks refer to, and the codes of the
// references.
#ifndef GNOMON_GLTF_CODECS_KTX2_CODEBOOKS_H
#define GNOMON_GLTF_CODECS_KTX2_CODEBOOKS_H

#include "gltf/codecs/ktx2/header.h"
#include "gltf/codecs/ktx2/huffman.h"

#define HISTORY_SIZE_BITS 13

// It has room for the largest codebooks, and a small one touches few of its pages.
typedef struct codebooks {
    uint32_t endpoint_count, selector_count, history_size;
    span color_slice, alpha_slice; // They are the largest level's. An opaque image has an empty alpha slice.
    uint32_t palettes[UINT16_MAX]
                     [4]; // Each endpoint gives four colours, from dark to light, with an alpha of 0.
    uint32_t selectors[UINT16_MAX]; // Two bits for each texel choose among them.
    huffman_table predictions, endpoint_deltas, selector_symbols, selector_runs;
} codebooks;

// Returns false if they are damaged.
bool codebooks_read(const ktx2_header *h, codebooks *out);

#endif
