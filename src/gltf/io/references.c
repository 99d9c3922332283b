// The text is scanned and not parsed: a file with a stray comma or a lost end still names its textures, and
// one with large data URIs takes no memory.
#include "gltf/io/references.h"

#include "gltf/io/container.h"
#include "gltf/io/file.h"
#include "gltf/io/uri.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_STRING (4 * PATH_MAX) // It has room for a path whose every byte is escaped.

typedef struct scan {
    const char *names[2]; // The glTF file's path as given, and its resolved path or null.
    bool (*take)(void *user, const char *path);
    void *user;

    char string[LONGEST_STRING]; // The last string as it is written, with its quotes.
    size_t length;
    bool in_string, is_escaped;
    bool follows_key, is_uri; // The last token was "uri"; or the last two were "uri" and a colon.
} scan;

// Takes the path from the folder of each of the file's names, and sets `is_there` if any has such a file.
static bool take_path(const scan *s, const char *name, bool *is_there) {
    bool ok = true;
    for (int i = 0; ok && i < 2 && s->names[i]; i++) {
        const char *slash = name[0] == '/' ? NULL : strrchr(s->names[i], '/');
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash - s->names[i]) + 1 : 0, s->names[i],
                     name) < PATH_MAX) {
            ok = s->take(s->user, path);
            *is_there |= access(path, F_OK) == 0;
        }
    }
    return ok;
}

// A URI that leads nowhere, such as one of the author's own disk, most likely means the file of that name
// beside the model. The user needs that very file to mend it.
static bool take_uri(const scan *s, const char *uri) {
    char name[LONGEST_STRING];
    bool is_there = false;
    if (uri_to_path(uri, name) && !take_path(s, name, &is_there))
        return false;
    return is_there || !uri_to_file_name(uri, name) || take_path(s, name, &is_there);
}

static bool end_string(scan *s) {
    s->in_string = false;
    if (s->length == sizeof s->string)
        return true;
    json_t *unescaped = memchr(s->string, '\\', s->length)
                            ? json_loadb(s->string, s->length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL)
                            : NULL;
    s->string[s->length - 1] = '\0';
    const char *text = unescaped ? json_string_value(unescaped) : s->string + 1;
    bool ok = !s->is_uri || take_uri(s, text);
    s->follows_key = strcmp(text, "uri") == 0;
    json_decref(unescaped);
    return ok;
}

static bool scan_byte(scan *s, char byte) {
    if (s->in_string) {
        if (s->length < sizeof s->string)
            s->string[s->length++] = byte;
        bool ends = byte == '"' && !s->is_escaped;
        s->is_escaped = byte == '\\' && !s->is_escaped;
        return !ends || end_string(s);
    }
    if (byte == '"') {
        s->in_string = true;
        s->follows_key = false;
        s->string[0] = byte;
        s->length = 1;
    } else if (!strchr(" \t\r\n", byte)) {
        s->is_uri = byte == ':' && s->follows_key;
        s->follows_key = false;
    }
    return true;
}

static bool scan_file(scan *s, int file, uint64_t size) {
    uint64_t offset, end;
    container_find_json(file, size, &offset, &end);
    char block[1 << 14];
    for (size_t count; offset < end; offset += count) {
        count = end - offset < sizeof block ? end - offset : sizeof block;
        if (file_read(file, offset, count, block))
            break;
        // Without its zeros, UTF-16 shows its plain names too.
        for (size_t i = 0; i < count; i++)
            if (block[i] && !scan_byte(s, block[i]))
                return false;
    }
    return true;
}

bool gltf_list_references(const char *path, bool (*take)(void *user, const char *path), void *user) {
    int file;
    uint64_t size;
    if (file_open(path, &file, &size))
        return true;
    // A link to a model is read from the link's folder, but the textures beside the model are its own too.
    char target[PATH_MAX];
    bool is_link = readlink(path, target, sizeof target) > 0 && realpath(path, target);
    bool ok = scan_file(&(scan){{path, is_link ? target : NULL}, .take = take, .user = user}, file, size);
    close(file);
    return ok;
}
