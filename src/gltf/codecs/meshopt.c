#include "gltf/codecs/meshopt.h"

#include "gltf/json.h"

#include <inttypes.h>
#include <meshoptimizer.h>

enum {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
};
enum {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR
};

static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};

#define ATTRIBUTES_VERSION_1 0xa1 // It is a stream's first byte.
#define HAS_VERSION_1 (MESHOPTIMIZER_VERSION >= 230)
#define HAS_COLOR_FILTER (MESHOPTIMIZER_VERSION >= 250)

const char *meshopt_find_lack(reader *r, const json_t *extension, bytes compressed) {
    if (get_choice(r, extension, "mode", modes, MODE_ATTRIBUTES) != MODE_ATTRIBUTES)
        return NULL;
    if (get_choice(r, extension, "filter", filters, FILTER_NONE) == FILTER_COLOR && !HAS_COLOR_FILTER)
        return "the COLOR filter";
    bool is_version_1 = compressed.size > 0 && compressed.data[0] == ATTRIBUTES_VERSION_1;
    return is_version_1 && !HAS_VERSION_1 ? "version 1 of the attribute codec" : NULL;
}

// The library takes these rules of the extension on trust.
static bool is_valid_layout(int mode, int filter, uint64_t count, uint64_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_COLOR)
        return stride == 4 || stride == 8;
    if (filter == FILTER_QUATERNION)
        return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

bytes meshopt_decompress(reader *r, const json_t *extension, bytes compressed) {
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[FILTER_COLOR + 1])(void *, size_t, size_t) = {
        [FILTER_OCTAHEDRAL] = meshopt_decodeFilterOct,
        [FILTER_QUATERNION] = meshopt_decodeFilterQuat,
        [FILTER_EXPONENTIAL] = meshopt_decodeFilterExp,
#if HAS_COLOR_FILTER
        [FILTER_COLOR] = meshopt_decodeFilterColor,
#endif
    };

    require(r, extension, "mode");
    int mode = get_choice(r, extension, "mode", modes, MODE_ATTRIBUTES);
    int filter = get_choice(r, extension, "filter", filters, FILTER_NONE);
    uint64_t count = require_size(r, extension, "count"), stride = require_size(r, extension, "byteStride");
    if (!is_valid_layout(mode, filter, count, stride))
        reader_fail(r, extension, NULL,
                    "mode %s with filter %s cannot hold %" PRIu64 " values of %" PRIu64 " bytes", modes[mode],
                    filters[filter], count, stride);
    if (count > GLTF_MAX_ACCESSOR_COUNT)
        reader_fail(r, extension, "count", "%" PRIu64 " is past the limit of %d", count,
                    GLTF_MAX_ACCESSOR_COUNT);
    const char *lack = meshopt_find_lack(r, extension, compressed);
    if (lack)
        reader_fail(
            r, extension, NULL,
            "uses %s, which meshoptimizer 0.%d cannot decode; save the file with EXT_meshopt_compression "
            "(gltfpack -cc), or build gnomon with meshoptimizer 0.25 or later",
            lack, MESHOPTIMIZER_VERSION / 10);
    uint8_t *data = reader_scratch(r, count, stride);
    if (!data)
        return (bytes){0};
    if (decoders[mode](data, count, stride, compressed.data, compressed.size) != 0) {
        reader_fail(r, extension, NULL, "the compressed data is damaged");
        return (bytes){0};
    }
    if (unfilters[filter])
        unfilters[filter](data, count, stride);
    return (bytes){data, count * stride};
}
