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
    FILTER_EXPONENTIAL
};

// The library takes these rules of the extension on trust.
static bool is_valid_layout(int mode, int filter, uint64_t count, uint64_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL)
        return stride == 4 || stride == 8;
    if (filter == FILTER_QUATERNION)
        return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

bytes meshopt_decompress(reader *r, const json_t *extension, bytes compressed) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};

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
    uint8_t *data = reader_scratch(r, count, stride);
    if (!data)
        return (bytes){0};
    if (decoders[mode](data, count, stride, compressed.data, compressed.size) != 0) {
        reader_fail(r, extension, NULL, "the compressed data is damaged");
        return (bytes){0};
    }
    if (filter != FILTER_NONE)
        unfilters[filter](data, count, stride);
    return (bytes){data, count * stride};
}
