#include "gltf/io/container.h"

#include "gltf/io/file.h"
#include "gltf/io/formats.h"
#include "gltf/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are read as they are stored");

typedef struct glb_header {
    char magic[4];
    uint32_t version, length;
} glb_header;

typedef struct chunk_header {
    uint32_t length;
    char type[4];
} chunk_header;

static bool read_part(reader *r, uint64_t offset, size_t size, void *data) {
    const char *cause = file_read(r->file, offset, size, data);
    return !cause || REFUSE(r, NULL, NULL, "%s", cause);
}

static bool parse_text(reader *r, const char *text, size_t size) {
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return REFUSE(r, NULL, NULL, "is UTF-16 or UTF-32 text; glTF must be saved as UTF-8");
    size_t start = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    // Some exporters pad the JSON chunk with zeros in place of spaces.
    while (size > start && text[size - 1] == '\0')
        size--;
    if (text[start + strspn(text + start, " \t\r\n")] != '{')
        return REFUSE(r, NULL, NULL, "is not glTF: it holds no JSON object");
    json_error_t error;
    r->root = json_loadb(text + start, size - start, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (r->root)
        return true;
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return REFUSE(r, NULL, NULL, "out of memory");
    bool cut_off = json_error_code(&error) == json_error_premature_end_of_input;
    return REFUSE(r, NULL, NULL, "%s at line %d, column %d: %s", cut_off ? "is cut off" : "invalid JSON",
                  error.line, error.column, error.text);
}

static bool read_json(reader *r, uint64_t offset, uint64_t size) {
    char *text = reader_allocate(r, size + 1, 1);
    bool parsed = text && read_part(r, offset, size, text) && parse_text(r, text, size);
    free(text);
    return parsed;
}

// Reads the header at `*offset`, and moves on to the chunk's data.
static bool read_chunk_header(reader *r, uint64_t *offset, uint64_t end, chunk_header *chunk) {
    if (*offset + sizeof *chunk > end)
        return REFUSE(r, NULL, NULL, "ends before its JSON chunk");
    if (!read_part(r, *offset, sizeof *chunk, chunk))
        return false;
    *offset += sizeof *chunk;
    return chunk->length <= end - *offset ||
           REFUSE(r, NULL, NULL, "a chunk of %u bytes runs past the end of the file", chunk->length);
}

static bool read_binary(reader *r, const glb_header *header, uint64_t size) {
    if (size < sizeof *header)
        return REFUSE(r, NULL, NULL, "is cut off inside its header");
    if (header->version != 2)
        return REFUSE(r, NULL, NULL, "is binary glTF %u; only version 2 is supported", header->version);
    if (header->length > size)
        return REFUSE(r, NULL, NULL, "is cut off: it has %" PRIu64 " of its %u bytes", size, header->length);
    uint64_t offset = sizeof *header;
    chunk_header chunk;
    if (!read_chunk_header(r, &offset, size, &chunk))
        return false;
    if (memcmp(chunk.type, "JSON", 4) != 0)
        return REFUSE(r, NULL, NULL, "its first chunk is not JSON");
    if (!read_json(r, offset, chunk.length))
        return false;
    // Only the second chunk can be the binary one; any after it belong to extensions.
    offset += chunk.length;
    if (offset + sizeof chunk > header->length)
        return true;
    if (!read_chunk_header(r, &offset, size, &chunk))
        return false;
    r->has_chunk = memcmp(chunk.type, "BIN", 4) == 0;
    r->chunk_offset = offset;
    r->chunk_size = chunk.length;
    return true;
}

static bool check_version(reader *r) {
    if (!has(r->root, "asset"))
        return REFUSE(r, NULL, NULL, "is not glTF: its JSON has no \"asset\"");
    json_t *asset = get_object(r, r->root, "asset");
    require(r, asset, "version");
    const char *version = get_string(r, asset, "version"), *least = get_string(r, asset, "minVersion");
    if (version && strcmp(version, "2") != 0 && strncmp(version, "2.", 2) != 0)
        return REFUSE(r, asset, "version", "is %.20s; only glTF 2 is supported", version);
    if (least && strcmp(least, "2.0") > 0)
        return REFUSE(r, asset, "minVersion", "is %.20s; only glTF 2.0 is supported", least);
    return !r->failed;
}

bool read_container(reader *r) {
    uint64_t size = 0;
    const char *cause = file_open(r->path, &r->file, &size);
    if (cause)
        return REFUSE(r, NULL, NULL, "%s", cause);
    if (size == 0)
        return REFUSE(r, NULL, NULL, "is empty");
    glb_header header = {0};
    if (!read_part(r, 0, size < sizeof header ? size : sizeof header, &header))
        return false;
    bool binary = memcmp(header.magic, "glTF", 4) == 0;
    // It is refused unread, since it may be large.
    const foreign_format *format = binary || header.magic[0] == '{' ? NULL : find_foreign_format(r->path);
    if (format)
        return REFUSE(r, NULL, NULL, "is %s, not glTF; convert it to .glb with %s", format->name,
                      format->remedy);
    return (binary ? read_binary(r, &header, size) : read_json(r, 0, size)) && check_version(r);
}

void container_find_json(int file, uint64_t size, uint64_t *start, uint64_t *end) {
    struct {
        glb_header file;
        chunk_header json;
    } headers;
    bool binary = !file_read(file, 0, sizeof headers, &headers) && memcmp(headers.file.magic, "glTF", 4) == 0;
    *start = binary ? sizeof headers : 0;
    *end = binary && *start + headers.json.length < size ? *start + headers.json.length : size;
}
