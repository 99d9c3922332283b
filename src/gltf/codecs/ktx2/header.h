// The container: what a file says of its image, and where the largest mip level lies.
#ifndef GNOMON_GLTF_CODECS_KTX2_HEADER_H
#define GNOMON_GLTF_CODECS_KTX2_HEADER_H

#include "gltf/codecs/ktx2/span.h"

#define KTX2_DAMAGED "is a damaged KTX2"
#define KTX2_NO_MEMORY "out of memory"

typedef enum ktx2_coding {
    KTX2_ETC1S,
    KTX2_UASTC,
    KTX2_UASTC_ZSTD,
} ktx2_coding;

// A lone channel is stored as a grey, so it needs no layout of its own.
typedef enum ktx2_layout {
    KTX2_RGBA,
    KTX2_RG,
    KTX2_RRRG, // Of two channels, the first is stored as a grey and the second as alpha.
} ktx2_layout;

typedef struct ktx2_header {
    uint32_t width, height, level_count;
    uint32_t columns, rows; // These count blocks of 4 x 4 texels.
    ktx2_coding coding;
    ktx2_layout layout;
    bool is_srgb;
    span level, global_data;
} ktx2_header;

// Returns null, or why the file cannot be decoded.
const char *ktx2_read_header(span file, ktx2_header *out);

static inline uint64_t ktx2_block_count(const ktx2_header *h) {
    return (uint64_t)h->columns * h->rows;
}

// Writes a block's texels, less those that lie past the image's edges. Each has red in its low byte.
static inline void ktx2_put_block(const ktx2_header *h, uint32_t column, uint32_t row,
                                  const uint32_t texels[16], uint8_t *pixels) {
    size_t x = (size_t)column * 4, y = (size_t)row * 4, width = h->width, height = h->height;
    uint8_t *corner = pixels + 4 * (y * width + x);
    if (x + 4 <= width && y + 4 <= height) {
        for (size_t i = 0; i < 4; i++)
            memcpy(corner + 4 * i * width, texels + 4 * i, 16);
        return;
    }
    for (size_t i = 0; i < 4 && y + i < height; i++)
        memcpy(corner + 4 * i * width, texels + 4 * i, 4 * (x + 4 <= width ? 4 : width - x));
}

#endif
