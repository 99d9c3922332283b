#include "gltf/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PATH_SIZE = 256,
    DEEPEST_PATH = 10
};

typedef struct scratch {
    struct scratch *next;
    max_align_t data[];
} scratch;

static void append_key(char *path, const char *key) {
    size_t length = strlen(path);
    snprintf(path + length, PATH_SIZE - length, "%s%s", length > 0 && key[0] != '[' ? "." : "", key);
}

// Appends the way from `from` down to `target`. Searching for it after a failure spares every getter
// from carrying a path.
static bool find_path(json_t *from, const json_t *target, int depth, char *path) {
    if (from == target)
        return true;
    if (depth == 0)
        return false;
    size_t length = strlen(path), index;
    const char *key;
    json_t *child;
    json_object_foreach(from, key, child) {
        append_key(path, key);
        if (find_path(child, target, depth - 1, path))
            return true;
        path[length] = '\0';
    }
    json_array_foreach(from, index, child) {
        if (json_is_number(child))
            continue;
        snprintf(path + length, PATH_SIZE - length, "[%zu]", index);
        if (find_path(child, target, depth - 1, path))
            return true;
        path[length] = '\0';
    }
    return false;
}

// Returns the length of the UTF-8 character at `text`, or 0 if it is invalid, is a control character, or
// breaks or reorders a line.
static size_t printable_length(const unsigned char *text) {
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;
    size_t length = 2u + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    bool hidden = code < 0xa0 || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return hidden ? 0 : length;
}

static failure printable_line(const char *file, const char *path, const char *cause) {
    failure raw, line = {{0}};
    failure_set(&raw, "%s: %s%s%s", file, path, path[0] ? ": " : "", cause);
    size_t length = 0;
    for (const unsigned char *at = (unsigned char *)raw.message; *at && length + 5 <= sizeof line.message;) {
        size_t size = printable_length(at);
        if (size > 0)
            memcpy(line.message + length, at, size);
        else
            snprintf(line.message + length, 5, "\\x%02x", *at);
        length += size > 0 ? size : 4;
        at += size > 0 ? size : 1;
    }
    return line;
}

void reader_fail(reader *r, const json_t *owner, const char *key, const char *format, ...) {
    if (r->failed)
        return;
    r->failed = true;
    char path[PATH_SIZE] = "", cause[sizeof(failure)];
    if (owner)
        find_path(r->root, owner, DEEPEST_PATH, path);
    if (key)
        append_key(path, key);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    *r->why = printable_line(r->path, path, cause);
}

void reader_warn(reader *r, const char *format, ...) {
    char cause[sizeof(failure)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (r->options.strict)
        reader_fail(r, NULL, NULL, "%s", cause);
    if (!r->failed && r->options.warn) {
        failure line = printable_line(r->path, "", cause);
        r->options.warn(r->options.user, line.message);
    }
}

bool reader_charge(reader *r, uint64_t count, size_t size) {
    if (size > 0 && count > (r->options.memory_limit - r->memory_used) / size)
        return REFUSE(r, NULL, NULL, "needs more than the %" PRIu64 " MiB of memory that it may use",
                      r->options.memory_limit >> 20);
    r->memory_used += count * size;
    return !r->failed;
}

bool reader_out_of_memory(reader *r) {
    return REFUSE(r, NULL, NULL, "out of memory");
}

void *reader_allocated(reader *r, void *memory) {
    if (!memory)
        reader_out_of_memory(r);
    return memory;
}

void *reader_allocate(reader *r, uint64_t count, size_t size) {
    if (!reader_charge(r, count, size))
        return NULL;
    size_t total = count * size;
    return reader_allocated(r, calloc(total > 0 ? total : 1, 1));
}

void *reader_scratch(reader *r, uint64_t count, size_t size) {
    if (!reader_charge(r, count, size))
        return NULL;
    scratch *block = reader_allocated(r, calloc(sizeof(scratch) + count * size, 1));
    if (!block)
        return NULL;
    block->next = r->scratch;
    r->scratch = block;
    return block->data;
}

void *reader_slot(reader *r, list which, uint32_t index, size_t size) {
    if (!r->slots[which])
        r->slots[which] = reader_scratch(r, json_array_size(r->lists[which]), size);
    return r->failed || index == SCENE_NONE ? NULL : (char *)r->slots[which] + index * size;
}

char *reader_copy(reader *r, const char *text) {
    if (!text)
        return NULL;
    size_t size = strlen(text) + 1;
    char *copy = reader_allocate(r, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void reader_close(reader *r) {
    while (r->scratch) {
        scratch *next = r->scratch->next;
        free(r->scratch);
        r->scratch = next;
    }
    if (r->file >= 0)
        close(r->file);
    json_decref(r->pointer_places);
    json_decref(r->root);
    json_decref(r->required_extensions);
}
