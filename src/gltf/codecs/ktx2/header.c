#include "gltf/codecs/ktx2/header.h"

#include "base/integers.h"
#include "gltf/codecs/ktx2/uastc.h"

// These are offsets in the file. The index of levels starts with the largest.
enum {
    AT_VK_FORMAT = 12,
    AT_WIDTH = 20,
    AT_HEIGHT = 24,
    AT_DEPTH = 28,
    AT_LAYER_COUNT = 32,
    AT_FACE_COUNT = 36,
    AT_LEVEL_COUNT = 40,
    AT_SCHEME = 44,
    AT_DESCRIPTOR = 48,
    AT_GLOBAL_DATA = 64,
    AT_LEVEL = 80,
    AT_INFLATED_SIZE = 96,
    HEADER_SIZE = 104
};

// These are offsets in the data format descriptor, and the size of each of its samples.
enum {
    AT_MODEL = 12,
    AT_TRANSFER = 14,
    AT_SAMPLES = 28,
    AT_FIRST_CHANNEL = 31,
    SAMPLE_SIZE = 16
};

enum {
    SCHEME_NONE = 0,
    SCHEME_BASIS_LZ = 1,
    SCHEME_ZSTD = 2,
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    TRANSFER_SRGB = 2,
    CHANNEL_ETC1S_GGG = 4,
    CHANNEL_UASTC_RRRG = 5,
    CHANNEL_UASTC_RG = 6
};

static span indexed_part(span file, uint64_t index, size_t field_size) {
    return span_part(file, span_number(file, index, field_size),
                     span_number(file, index + field_size, field_size));
}

static uint64_t channel_of(span descriptor, uint64_t sample) {
    return span_number(descriptor, AT_FIRST_CHANNEL + sample * SAMPLE_SIZE, 1) & 15;
}

static const char *read_format(span file, ktx2_header *out) {
    span descriptor = indexed_part(file, AT_DESCRIPTOR, 4);
    if (descriptor.size < AT_SAMPLES + SAMPLE_SIZE)
        return KTX2_DAMAGED;
    uint32_t model = descriptor.data[AT_MODEL], scheme = span_u32(file, AT_SCHEME);
    if (span_u32(file, AT_VK_FORMAT) != 0 || (model != MODEL_ETC1S && model != MODEL_UASTC))
        return "is KTX2 in a format other than ETC1S or UASTC, which glTF does not allow";
    if (model == MODEL_ETC1S ? scheme != SCHEME_BASIS_LZ : scheme != SCHEME_NONE && scheme != SCHEME_ZSTD)
        return "is KTX2 with a supercompression that glTF does not allow";
    out->is_srgb = descriptor.data[AT_TRANSFER] == TRANSFER_SRGB;
    if (model == MODEL_ETC1S) {
        out->coding = KTX2_ETC1S;
        out->layout = channel_of(descriptor, 1) == CHANNEL_ETC1S_GGG ? KTX2_RRRG : KTX2_RGBA;
        return NULL;
    }
    out->coding = scheme == SCHEME_ZSTD ? KTX2_UASTC_ZSTD : KTX2_UASTC;
    if (channel_of(descriptor, 0) == CHANNEL_UASTC_RRRG)
        out->layout = KTX2_RRRG;
    else
        out->layout = channel_of(descriptor, 0) == CHANNEL_UASTC_RG ? KTX2_RG : KTX2_RGBA;
    return NULL;
}

const char *ktx2_read_header(span file, ktx2_header *out) {
    static const char identifier[] = "\xabKTX 20\xbb\r\n\x1a\n";
    if (file.size < HEADER_SIZE || memcmp(file.data, identifier, sizeof identifier - 1) != 0)
        return KTX2_DAMAGED;
    // An image of one row is often saved as a 1D texture, whose height is 0.
    *out = (ktx2_header){.width = span_u32(file, AT_WIDTH),
                         .height = max_u32(span_u32(file, AT_HEIGHT), 1),
                         .level_count = max_u32(span_u32(file, AT_LEVEL_COUNT), 1),
                         .level = indexed_part(file, AT_LEVEL, 8),
                         .global_data = indexed_part(file, AT_GLOBAL_DATA, 8)};
    out->columns = divide_up(out->width, 4);
    out->rows = divide_up(out->height, 4);
    const char *problem = read_format(file, out);
    if (problem)
        return problem;
    if (span_u32(file, AT_DEPTH) > 1 || span_u32(file, AT_LAYER_COUNT) > 1 ||
        span_u32(file, AT_FACE_COUNT) > 1)
        return "is a KTX2 array, cube or volume, and glTF needs a 2D image";
    uint64_t inflated = out->coding == KTX2_UASTC ? out->level.size : span_number(file, AT_INFLATED_SIZE, 8);
    bool is_whole = out->coding == KTX2_ETC1S || inflated / UASTC_BLOCK_SIZE == ktx2_block_count(out);
    return out->width > 0 && out->level.size > 0 && is_whole ? NULL : KTX2_DAMAGED;
}
