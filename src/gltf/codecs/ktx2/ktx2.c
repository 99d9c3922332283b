#include "gltf/codecs/ktx2/ktx2.h"

#include "gltf/codecs/ktx2/etc1s.h"
#include "gltf/codecs/ktx2/uastc.h"

#include <math.h>
#include <stdlib.h>
#include <zstd.h>

const char *ktx2_measure(const uint8_t *data, size_t size, uint32_t *width, uint32_t *height) {
    ktx2_header h;
    const char *problem = ktx2_read_header((span){data, size}, &h);
    *width = problem ? 0 : h.width;
    *height = problem ? 0 : h.height;
    return problem;
}

// In one call, Zstandard uses its output as its window, so a frame cannot make it take more memory.
static const char *inflate_uastc(const ktx2_header *h, uint8_t *pixels) {
    size_t size = (size_t)ktx2_block_count(h) * UASTC_BLOCK_SIZE;
    uint8_t *blocks = malloc(size);
    if (!blocks)
        return KTX2_NO_MEMORY;
    bool is_whole = ZSTD_decompress(blocks, size, h->level.data, h->level.size) == size;
    const char *problem = is_whole ? uastc_decode(h, blocks, pixels) : KTX2_DAMAGED;
    free(blocks);
    return problem;
}

static uint8_t normal_z(uint8_t red, uint8_t green) {
    float x = (float)red / 127.5f - 1, y = (float)green / 127.5f - 1, square = 1 - x * x - y * y;
    return (uint8_t)(128 + (square > 0 ? 127.5f * sqrtf(square) : 0));
}

static void spread_two_channels(const ktx2_header *h, bool is_normal_map, uint8_t *pixels) {
    size_t second = h->layout == KTX2_RRRG ? 3 : 1, count = (size_t)h->width * h->height;
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        pixel[1] = pixel[second];
        pixel[2] = is_normal_map ? normal_z(pixel[0], pixel[1]) : 0;
        pixel[3] = 255;
    }
}

const char *ktx2_decode(const uint8_t *data, size_t size, bool is_normal_map, uint8_t *pixels) {
    ktx2_header h;
    const char *problem = ktx2_read_header((span){data, size}, &h);
    if (problem)
        return problem;
    if (h.coding == KTX2_ETC1S)
        problem = etc1s_decode(&h, pixels);
    else
        problem = h.coding == KTX2_UASTC ? uastc_decode(&h, h.level.data, pixels) : inflate_uastc(&h, pixels);
    // Two channels of colour are a grey and its alpha, which is how they are stored.
    bool is_grey = h.layout == KTX2_RRRG && h.is_srgb && !is_normal_map;
    if (!problem && h.layout != KTX2_RGBA && !is_grey)
        spread_two_channels(&h, is_normal_map, pixels);
    return problem;
}
