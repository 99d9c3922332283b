#include "cli/files/inputs.h"

#include "base/path.h"
#include "host/shot.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct inode_key {
    char text[40];
} inode_key;

static bool find_inode(const char *path, inode_key *key) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    snprintf(key->text, sizeof key->text, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return true;
}

// A file's name need not be UTF-8.
static bool describe(json_t *map, const char *key, const char *description) {
    return json_object_set_new_nocheck(map, key, json_string_nocheck(description)) == 0;
}

// Names from Windows and macOS often differ from their files' in letter case alone.
static const char *folded(char *path) {
    for (char *letter = strrchr(path, '/'); letter && *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return path;
}

static bool add_file(inputs *in, const char *path, const char *description) {
    char resolved[PATH_MAX];
    bool is_resolved = path_resolve(path, resolved);
    inode_key key;
    bool exists = find_inode(is_resolved ? resolved : path, &key);
    return (!exists || describe(in->by_inode, key.text, description)) &&
           (!is_resolved || describe(in->by_name, resolved, description)) &&
           (!is_resolved || exists || describe(in->missing, folded(resolved), description));
}

static bool add_scene_file(void *user, const char *path, const char *referrer) {
    inputs *in = user;
    failure description;
    if (referrer)
        failure_set(&description, "%s, which %s refers to", path, referrer);
    else
        failure_set(&description, "the scene %s", path);
    in->is_out_of_memory |= !add_file(in, path, description.message);
    return !in->is_out_of_memory;
}

static void add_scenes(inputs *in, word_list scenes, const shot_settings *settings) {
    for (uint32_t i = 0; i < scenes.count; i++) {
        gnr_load_desc source = shot_source(scenes.words[i], settings);
        // A scene whose own file has no usable path fails when its turn comes, and the others are still
        // drawn.
        gnr_list_files(&source, add_scene_file, in, NULL);
    }
}

// A null path adds nothing.
static void add_plain_file(inputs *in, const char *noun, const char *path) {
    if (!path)
        return;
    failure description;
    failure_set(&description, "the %s %s", noun, path);
    in->is_out_of_memory |= !add_file(in, path, description.message);
}

bool inputs_gather(inputs *in, const options *o, failure *why) {
    *in = (inputs){.by_inode = json_object(), .by_name = json_object(), .missing = json_object()};
    const char *against = o->study.against;
    add_scenes(in, o->scenes, &o->shot);
    add_scenes(in, o->study.contexts, &o->shot);
    add_scenes(in, (word_list){against != NULL, &against}, &o->shot);
    add_plain_file(in, "sky", shot_sky_source(&o->shot).path);
    add_plain_file(in, "cameras", o->cameras);
    add_plain_file(in, "weather", o->study.weather);
    add_plain_file(in, "sensors", o->study.points);
    return !in->is_out_of_memory || FAIL(why, "out of memory");
}

void inputs_free(inputs *in) {
    json_decref(in->by_inode);
    json_decref(in->by_name);
    json_decref(in->missing);
}

const char *inputs_find(const inputs *in, const char *path) {
    inode_key key;
    const json_t *found = find_inode(path, &key) ? json_object_get(in->by_inode, key.text) : NULL;
    char resolved[PATH_MAX];
    if (!found && json_object_size(in->missing) > 0 && path_resolve(path, resolved))
        found = json_object_get(in->missing, folded(resolved));
    return json_string_value(found);
}

bool inputs_list_folder(const inputs *in, const char *folder,
                        bool (*take)(void *user, const char *name, const char *input), void *user) {
    char resolved[PATH_MAX], path[PATH_MAX];
    if (!path_resolve(folder, resolved))
        return true;
    size_t length = strcmp(resolved, "/") == 0 ? 0 : strlen(resolved);
    const char *name;
    json_t *description;
    json_object_foreach(in->by_name, name, description) {
        if (strncmp(name, resolved, length) == 0 && strrchr(name, '/') == name + length &&
            !take(user, name + length + 1, json_string_value(description)))
            return false;
    }
    // Links to inputs elsewhere show only in the folder itself.
    DIR *listing = opendir(resolved);
    bool ok = true;
    for (const struct dirent *entry; ok && listing && (entry = readdir(listing));) {
        const char *input = snprintf(path, sizeof path, "%s/%s", resolved, entry->d_name) < PATH_MAX
                                ? inputs_find(in, path)
                                : NULL;
        ok = !input || take(user, entry->d_name, input);
    }
    if (listing)
        closedir(listing);
    return ok;
}
