#include "gltf/data/buffer.h"

#include "gltf/codecs/meshopt.h"
#include "gltf/io/file.h"
#include "gltf/io/uri.h"

#include <inttypes.h>

static bool is_in_chunk(const reader *r, entry buffer) {
    return buffer.index == 0 && r->has_chunk;
}

static void read_chunk(reader *r, entry buffer, uint64_t length, bytes *out) {
    if (!is_in_chunk(r, buffer)) {
        reader_fail(r, buffer.json, NULL, "has no uri, and the file has no binary chunk for it");
        return;
    }
    out->size = length < r->chunk_size ? length : r->chunk_size;
    out->data = reader_scratch(r, out->size, 1);
    const char *cause = out->data ? file_read(r->file, r->chunk_offset, out->size, out->data) : NULL;
    if (cause)
        reader_fail(r, buffer.json, NULL, "%s", cause);
}

static bytes buffer_bytes(reader *r, entry buffer) {
    bytes *kept = reader_slot(r, LIST_BUFFERS, buffer.index, sizeof(bytes));
    if (!kept || kept->data)
        return kept ? *kept : (bytes){0};
    uint64_t length = require_size(r, buffer.json, "byteLength");
    const char *uri = get_string(r, buffer.json, "uri");
    if (uri) {
        const char *cause = uri_read(r, uri, length, kept);
        if (cause)
            reader_fail(r, buffer.json, "uri", "\"%.300s\": %s", uri_label(uri), cause);
    } else {
        read_chunk(r, buffer, length, kept);
    }
    if (kept->size < length)
        reader_fail(r, buffer.json, NULL, "\"%.300s\" is cut off: it has %zu of its %" PRIu64 " bytes",
                    uri ? uri_label(uri) : "BIN", kept->size, length);
    return *kept;
}

// Finds the part of a buffer that a view, or its compressed form, names.
static bytes buffer_range(reader *r, const json_t *range) {
    entry buffer = require_entry(r, range, "buffer", LIST_BUFFERS);
    uint64_t offset = get_size(r, range, "byteOffset", 0), length = require_size(r, range, "byteLength");
    bytes whole = buffer_bytes(r, buffer);
    if (offset + length > whole.size)
        reader_fail(r, range, NULL,
                    "%" PRIu64 " bytes at offset %" PRIu64 " run past the end of buffers[%u], which has %zu",
                    length, offset, buffer.index, whole.size);
    return r->failed ? (bytes){0} : (bytes){whole.data + offset, length};
}

#if GNOMON_WITH_MESHOPT
// A compressed view's own buffer is most often a placeholder, with no bytes.
static bool has_fallback(reader *r, entry view) {
    entry buffer = get_entry(r, view.json, "buffer", LIST_BUFFERS);
    return has(buffer.json, "uri") || is_in_chunk(r, buffer);
}
#endif

bytes view_bytes(reader *r, entry view) {
    bytes *kept = reader_slot(r, LIST_VIEWS, view.index, sizeof(bytes));
    if (!kept || kept->data)
        return kept ? *kept : (bytes){0};
#if GNOMON_WITH_MESHOPT
    json_t *extension = get_extension(r, view.json, "KHR_meshopt_compression");
    if (!extension)
        extension = get_extension(r, view.json, "EXT_meshopt_compression");
    if (extension) {
        bytes compressed = buffer_range(r, extension);
        if (!meshopt_find_lack(r, extension, compressed) || !has_fallback(r, view))
            return *kept = meshopt_decompress(r, extension, compressed);
    }
#endif
    return *kept = buffer_range(r, view.json);
}
