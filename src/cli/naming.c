#include "cli/naming.h"

#include "cli/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// A part of a path.
typedef struct span {
    const char *start;
    int length;
} span;

static span stem_of(const char *path) {
    const char *slash = strrchr(path, '/'), *start = slash ? slash + 1 : path, *dot = strrchr(start, '.');
    return (span){start, (int)(dot && dot > start ? (size_t)(dot - start) : strlen(start))};
}

// Empty for a path with no folder, and for "." and "..".
static span folder_of(const char *path) {
    const char *end = strrchr(path, '/'), *start = end ? end : path;
    while (start > path && start[-1] != '/')
        start--;
    return (span){start, end && start + strspn(start, ".") < end ? (int)(end - start) : 0};
}

static bool spans_match(span a, span b) {
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

// Many exporters call every file scene.gltf, so scenes of one name are told apart by their folders.
static span prefix_of(const word_list *scenes, uint32_t index) {
    span stem = stem_of(scenes->words[index]);
    for (uint32_t i = 0; i < scenes->count; i++)
        if (i != index && spans_match(stem, stem_of(scenes->words[i])))
            return folder_of(scenes->words[index]);
    return (span){"", 0};
}

static int scene_file(const options *o, uint32_t index, const char *number, char *path) {
    const char *folder = o->output ? o->output : "";
    span stem = stem_of(o->scenes.words[index]), prefix = prefix_of(&o->scenes, index);
    return snprintf(path, PATH_MAX, "%s%s%.*s%s%.*s%s.png", folder,
                    *folder && folder[strlen(folder) - 1] != '/' ? "/" : "", prefix.length, prefix.start,
                    prefix.length ? "_" : "", stem.length, stem.start, number);
}

// Finds %d or %0Nd.
static span find_pattern(const char *path) {
    for (const char *at = strchr(path, '%'); at; at = strchr(at + 1, '%')) {
        int digits = (int)strspn(at + 1, "0123456789");
        if (at[1 + digits] == 'd' && (digits == 0 || (digits == 2 && at[1] == '0')))
            return (span){at, digits + 2};
    }
    return (span){NULL, 0};
}

static int numbered_file(const char *name, uint32_t frame, char *path) {
    span pattern = find_pattern(name);
    if (pattern.start)
        return snprintf(path, PATH_MAX, "%.*s%0*u%s", (int)(pattern.start - name), name,
                        (int)strtol(pattern.start + 1, NULL, 10), frame, pattern.start + pattern.length);
    const char *dot = strrchr(name, '.');
    return snprintf(path, PATH_MAX, "%.*s_%04u%s", (int)(dot - name), name, frame, dot);
}

bool naming_is_folder(const options *o) {
    struct stat status;
    if (!o->output || o->output[strlen(o->output) - 1] == '/')
        return true;
    if (image_check_format(o->output, 1, 1, &(failure){0}) || path_has_extension(o->output, ".mp4"))
        return false;
    return o->scenes.count > 1 || (stat(o->output, &status) == 0 && S_ISDIR(status.st_mode));
}

bool naming_is_film(const options *o) {
    return o->output && path_has_extension(o->output, ".mp4");
}

static bool check_distinct(const options *o, failure *why) {
    char **paths = calloc(o->scenes.count, sizeof *paths);
    bool ok = paths || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < o->scenes.count; i++) {
        char path[PATH_MAX];
        scene_file(o, i, "", path);
        paths[i] = strdup(path);
        ok = paths[i] || FAIL(why, "out of memory");
        for (uint32_t k = 0; ok && k < i; k++)
            ok = strcmp(paths[k], path) != 0 || FAIL(why, "%s and %s would both be written to %s",
                                                     o->scenes.words[k], o->scenes.words[i], path);
    }
    for (uint32_t i = 0; paths && i < o->scenes.count; i++)
        free(paths[i]);
    free(paths);
    return ok;
}

bool naming_check(const options *o, failure *why) {
    if (naming_is_folder(o))
        return check_distinct(o, why);
    if (o->scenes.count > 1)
        return FAIL(why, "with several scenes the output is a folder, not %s", o->output);
    if (!naming_is_film(o) && !image_check_format(o->output, o->size[0], o->size[1], why))
        return false;
    if (o->background.kind == RENDER_BACKGROUND_TRANSPARENT && !image_holds_alpha(o->output))
        return FAIL(why, "%s cannot be transparent; write .png, .webp or .exr, or give a colour", o->output);
    if (!naming_is_film(o))
        return true;
    if (!options_ask_for_sequence(o))
        return FAIL(why, "a film needs --frames A-B or --turntable N");
    return (o->size[0] % 2 == 0 && o->size[1] % 2 == 0) ||
           FAIL(why, "a film's width and height must be even, not %ux%u", o->size[0], o->size[1]);
}

bool naming_path(const options *o, uint32_t index, uint32_t frame, char path[PATH_MAX], failure *why) {
    bool numbered = options_ask_for_sequence(o) && !naming_is_film(o);
    int length;
    if (naming_is_folder(o)) {
        char number[16];
        snprintf(number, sizeof number, "_%04u", frame);
        length = scene_file(o, index, numbered ? number : "", path);
    } else {
        length = numbered ? numbered_file(o->output, frame, path) : snprintf(path, PATH_MAX, "%s", o->output);
    }
    return length < PATH_MAX || FAIL(why, "the output's name is too long");
}

void naming_screenshot(const char *scene_name, char path[PATH_MAX]) {
    span stem = stem_of(scene_name);
    struct stat status;
    uint32_t number = 0;
    do
        snprintf(path, PATH_MAX, "%.*s_view_%04u.png", stem.length, stem.start, number++);
    while (lstat(path, &status) == 0);
}
