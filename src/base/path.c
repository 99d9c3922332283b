#include "base/path.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define MOST_LINKS 40 // This is Linux's limit.

typedef struct walk {
    char *at;                 // The path so far, with no slash at its end, so the top folder is empty.
    char rest[2 * PATH_MAX];  // The part that is still to be walked.
    const char *root, *start; // Both are null for a walk that may go anywhere.
} walk;

static bool is_within(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

// A way back through some other folder would tell a stranger what that folder is.
static bool may_go_up(const walk *w) {
    return !w->root || is_within(w->at, w->root) || is_within(w->root, w->at) || is_within(w->start, w->at);
}

static void go_up(walk *w) {
    char *slash = strrchr(w->at, '/');
    if (slash)
        *slash = '\0';
}

// Puts the target of the link at `w->at` before the rest of the way.
static bool follow_link(walk *w, const char *target, size_t length, const char *rest) {
    size_t rest_size = strlen(rest) + 1;
    if (length >= PATH_MAX || length + rest_size > sizeof w->rest)
        return false;
    memmove(w->rest + length, rest, rest_size);
    memcpy(w->rest, target, length);
    go_up(w);
    if (target[0] == '/')
        w->at[0] = '\0';
    return true;
}

static bool take_walk(walk *w, const char *path) {
    if (snprintf(w->rest, sizeof w->rest, "%s", path) >= PATH_MAX)
        return false;
    if (path[0] == '/' || strcmp(w->at, "/") == 0)
        w->at[0] = '\0';
    int link_count = 0;
    for (const char *rest = w->rest; *(rest += strspn(rest, "/"));) {
        const char *name = rest;
        size_t length = strcspn(name, "/"), used = strlen(w->at);
        rest += length;
        if (length <= 2 && strspn(name, ".") == length) {
            if (length == 2 && !may_go_up(w))
                return false;
            if (length == 2)
                go_up(w);
            continue;
        }
        if (used + 1 + length >= PATH_MAX)
            return false;
        snprintf(w->at + used, PATH_MAX - used, "/%.*s", (int)length, name);
        char target[PATH_MAX];
        ssize_t target_length = readlink(w->at, target, sizeof target);
        if (target_length <= 0)
            continue;
        if (++link_count > MOST_LINKS || !follow_link(w, target, (size_t)target_length, rest))
            return false;
        rest = w->rest;
    }
    if (w->at[0] == '\0')
        memcpy(w->at, "/", sizeof "/");
    return true;
}

bool path_resolve(const char *path, char resolved[PATH_MAX]) {
    return (path[0] == '/' || getcwd(resolved, PATH_MAX)) && take_walk(&(walk){.at = resolved}, path);
}

bool path_resolve_folder(const char *file, char resolved[PATH_MAX]) {
    const char *slash = strrchr(file, '/');
    char folder[PATH_MAX];
    return snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - file) + 1 : 0, file) < PATH_MAX &&
           path_resolve(folder, resolved);
}

bool path_resolve_inside(const char *root, const char *folder, const char *path, char resolved[PATH_MAX]) {
    snprintf(resolved, PATH_MAX, "%s", folder);
    return take_walk(&(walk){.at = resolved, .root = root, .start = folder}, path) &&
           is_within(resolved, root);
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
