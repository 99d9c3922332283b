#include "gltf/io/uri.h"

#include "base/path.h"
#include "gltf/io/file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static const char out_of_memory[] = "out of memory";

static bool is_data(const char *uri) {
    return strncasecmp(uri, "data:", 5) == 0;
}

const char *uri_label(const char *uri) {
    return is_data(uri) ? "data:..." : uri;
}

// A percent sign that starts no escape stands for itself, as exporters that escape nothing mean it.
static size_t decode_percents(const char *text, uint8_t *out) {
    size_t size = 0;
    for (; *text; text++) {
        uint8_t byte = (uint8_t)*text;
        if (byte == '%' && text[1]) {
            char digits[3] = {text[1], text[2], '\0'};
            if (strspn(digits, DIGITS "abcdefABCDEF") == 2) {
                byte = (uint8_t)strtoul(digits, NULL, 16);
                text += 2;
            }
        }
        out[size++] = byte;
    }
    return size;
}

static bool decode_base64_in_place(bytes *text) {
    static const char alphabet[] = LETTERS DIGITS "+/";
    uint8_t values[256];
    memset(values, 0xff, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)alphabet[i]] = i;
    uint32_t bits = 0, bit_count = 0;
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++) {
        uint8_t letter = text->data[i];
        if (letter == '=' || letter == '\n' || letter == '\r' || letter == ' ')
            continue;
        if (values[letter] >= 64)
            return false;
        bits = bits << 6 | values[letter];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text->data[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    text->size = size;
    return true;
}

static const char *read_data(reader *r, const char *uri, bytes *out) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        return "a data URI needs a comma before its data";
    out->data = reader_scratch(r, strlen(comma), 1);
    if (!out->data)
        return out_of_memory;
    out->size = decode_percents(comma + 1, out->data);
    bool base64 = comma - uri >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    return !base64 || decode_base64_in_place(out) ? NULL : "is not valid base64";
}

// Writes the path that `uri` means into `name`, which is as long. Returns false if it holds a zero byte.
static bool decode_path(const char *uri, char *name) {
    size_t size = decode_percents(uri, (uint8_t *)name);
    name[size] = '\0';
    for (char *at = strchr(name, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    return strlen(name) == size;
}

// A Windows drive letter looks like a scheme too.
static bool has_scheme(const char *uri) {
    return strspn(uri, LETTERS) > 0 && uri[strspn(uri, LETTERS DIGITS "+-.")] == ':';
}

bool uri_to_path(const char *uri, char *path) {
    if (strncasecmp(uri, "file://", 7) == 0)
        return decode_path(uri + 7, path);
    return !has_scheme(uri) && decode_path(uri, path);
}

bool uri_to_file_name(const char *uri, char *name) {
    if (is_data(uri) || !decode_path(uri, name))
        return false;
    name[strcspn(name, "?#")] = '\0';
    const char *start = name + strlen(name);
    while (start > name && !strchr("/:", start[-1]))
        start--;
    memmove(name, start, strlen(start) + 1);
    return name[0] != '\0';
}

static const char *open_relative(const reader *r, const char *uri, char *name, int *file, uint64_t *size) {
    if (!decode_path(uri, name))
        return "a path cannot hold a zero byte";
    if (has_scheme(uri) || name[0] == '/')
        return "only relative paths and data URIs are read";
    char resolved[PATH_MAX];
    if (path_resolve_inside(r->asset_root, r->folder, name, resolved))
        return file_open(resolved, file, size);
    return r->options.asset_root
               ? "leads outside the folder of --asset-root"
               : "leads outside the model's folder; to allow that, give --asset-root a folder that holds the "
                 "model's files and their links' targets";
}

static const char *read_relative(reader *r, const char *uri, uint64_t most, bytes *out) {
    char *name = reader_scratch(r, strlen(uri) + 1, 1);
    if (!name)
        return out_of_memory;
    int file = -1;
    uint64_t size = 0;
    const char *cause = open_relative(r, uri, name, &file, &size);
    if (cause)
        return cause;
    out->size = size < most ? size : most;
    out->data = reader_scratch(r, out->size, 1);
    cause = out->data ? file_read(file, 0, out->size, out->data) : out_of_memory;
    close(file);
    return cause;
}

const char *uri_read(reader *r, const char *uri, uint64_t most, bytes *out) {
    const char *cause = is_data(uri) ? read_data(r, uri, out) : read_relative(r, uri, most, out);
    if (cause)
        *out = (bytes){0};
    else if (out->size > most)
        out->size = most;
    return cause;
}
