#include "cli/files/naming.h"

#include "base/path.h"
#include "cli/files/inputs.h"
#include "cli/files/labels.h"
#include "cli/files/pattern.h"
#include "host/terminal.h"

#include <stdio.h>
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

static json_t *find_stem(const json_t *map, span stem) {
    return json_object_getn(map, stem.start, (size_t)stem.length);
}

// Takes `value`. A file's name need not be UTF-8.
static bool set_stem(json_t *map, span stem, json_t *value) {
    return json_object_setn_new_nocheck(map, stem.start, (size_t)stem.length, value) == 0;
}

static bool give_stem(naming *n, uint32_t index, uint32_t file, const char *stem, failure *why) {
    size_t at = (size_t)index * n->files.count + file;
    json_t *text = json_string_nocheck(stem);
    int error = at < json_array_size(n->stems) ? json_array_set_new(n->stems, at, text)
                                               : json_array_append_new(n->stems, text);
    return (!error && json_object_set_new_nocheck(n->owners, stem, json_true()) == 0) ||
           FAIL(why, "out of memory");
}

static const char *file_stem(const naming *n, uint32_t index, uint32_t file) {
    return json_string_value(json_array_get(n->stems, (size_t)index * n->files.count + file));
}

static time_text stamp_of(const naming *n, uint32_t frame) {
    return stamp_text(n->stamps, n->options->shot.times.moments[frame]);
}

static int stem_file(const naming *n, const char *stem, uint32_t file, uint32_t frame, char *path) {
    char number[sizeof(time_text) + 1] = "";
    if (n->is_stamped)
        snprintf(number, sizeof number, "_%s", stamp_of(n, frame).text);
    else if (n->is_numbered)
        snprintf(number, sizeof number, "_%04u", frame);
    return snprintf(path, PATH_MAX, "%s%s%s%s%s", n->folder,
                    *n->folder && n->folder[strlen(n->folder) - 1] != '/' ? "/" : "", stem, number,
                    n->files.files[file].extension);
}

// Many exporters call every file scene.gltf, so scenes of one name are told apart by their folders.
static void write_scene_stem(const char *scene, const json_t *is_shared, char stem[PATH_MAX]) {
    span own = stem_of(scene);
    span prefix = json_is_true(find_stem(is_shared, own)) ? folder_of(scene) : (span){"", 0};
    snprintf(stem, PATH_MAX, "%.*s%s%.*s", prefix.length, prefix.start, prefix.length ? "_" : "", own.length,
             own.start);
}

// Fills `stems` with each scene's, which is wrong usage if two are the same.
static bool name_scenes(const naming *n, json_t *stems, failure *why) {
    const word_list *scenes = &n->options->scenes;
    json_t *is_shared = json_object(), *owners = json_object();
    bool ok = true;
    for (uint32_t i = 0; ok && i < scenes->count; i++) {
        span stem = stem_of(scenes->words[i]);
        ok =
            set_stem(is_shared, stem, json_boolean(find_stem(is_shared, stem))) || FAIL(why, "out of memory");
    }
    for (uint32_t i = 0; ok && i < scenes->count; i++) {
        char stem[PATH_MAX], path[PATH_MAX];
        write_scene_stem(scenes->words[i], is_shared, stem);
        const json_t *rival = json_object_get(owners, stem);
        if (rival) {
            stem_file(n, stem, 0, n->frames.first, path);
            ok = FAIL(why, "%s and %s would both be written to %s", scenes->words[json_integer_value(rival)],
                      scenes->words[i], path);
        } else if (json_object_set_new_nocheck(owners, stem, json_integer(i)) != 0 ||
                   json_array_append_new(stems, json_string_nocheck(stem)) != 0) {
            ok = FAIL(why, "out of memory");
        }
    }
    json_decref(is_shared);
    json_decref(owners);
    return ok;
}

// An output that is alone stands in for the picture, unless it has a format of its own and the name is ours.
static bool replaces_picture(const naming *n) {
    const shown_list *shown = &n->options->shot.shown;
    return shown_outputs(shown) == shown->items[0].output &&
           (!n->folder || (shown->count == 1 && shown->items[0].file == FILE_UNSAID));
}

// The picture keeps the take's name. All formats of one output share a name.
static bool name_file(naming *n, uint32_t index, uint32_t file, const char *take_stem, label_set *taken,
                      failure *why) {
    gnr_output output = n->files.files[file].output;
    if (output == GNR_OUTPUT_PICTURE || replaces_picture(n))
        return give_stem(n, index, file, take_stem, why);
    for (uint32_t earlier = 0; earlier < file; earlier++)
        if (n->files.files[earlier].output == output)
            return give_stem(n, index, file, file_stem(n, index, earlier), why);
    char stem[PATH_MAX + LABEL_NUMBER_SIZE];
    snprintf(stem, PATH_MAX, "%s_%s", take_stem, choice_name(&output_choice, output).text);
    return label_claim(taken, stem) && give_stem(n, index, file, stem, why);
}

// A name with a suffix gives way to that of a scene, as the variant "red" of chair.glb does to chair_red.glb.
// An output's name gives way to both, so the picture's does not depend on --show.
static bool name_takes(naming *n, const json_t *scene_stems, failure *why) {
    label_set taken = label_set_create();
    json_t *take_stems = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(scene_stems); i++)
        ok = label_reserve(&taken, json_string_value(json_array_get(scene_stems, i)));
    for (uint32_t i = 0; ok && i < n->takes.count; i++) {
        const take *t = &n->takes.takes[i];
        char stem[PATH_MAX + LABEL_NUMBER_SIZE];
        snprintf(stem, PATH_MAX, "%s%s", json_string_value(json_array_get(scene_stems, t->scene)), t->suffix);
        ok = (!*t->suffix || label_claim(&taken, stem)) &&
             json_array_append_new(take_stems, json_string_nocheck(stem)) == 0;
    }
    for (uint32_t i = 0; ok && i < n->takes.count; i++)
        for (uint32_t file = 0; ok && file < n->files.count; file++)
            ok = name_file(n, i, file, json_string_value(json_array_get(take_stems, i)), &taken, why);
    json_decref(take_stems);
    label_set_free(&taken);
    return ok || FAIL(why, "out of memory");
}

// A file of poses goes by its scene and its variant, whatever -o is.
static bool name_poses(naming *n, failure *why) {
    label_set taken = label_set_create();
    json_t *scene_stems = json_array();
    n->pose_stems = json_array();
    bool ok = name_scenes(n, scene_stems, why);
    for (size_t i = 0; ok && i < json_array_size(scene_stems); i++)
        ok = label_reserve(&taken, json_string_value(json_array_get(scene_stems, i))) ||
             FAIL(why, "out of memory");
    char stem[PATH_MAX + LABEL_SIZE + LABEL_NUMBER_SIZE];
    for (uint32_t i = 0, next_load = 0; ok && i < n->takes.count; i++) {
        const take *t = &n->takes.takes[i];
        if (i == next_load) {
            next_load = takes_next_load(&n->takes, i);
            snprintf(stem, PATH_MAX, "%s", json_string_value(json_array_get(scene_stems, t->scene)));
            if (t->variant != GNR_NONE) {
                label_append(stem, t->variant_name, t->variant);
                ok = label_claim(&taken, stem);
            }
        }
        ok = (ok && json_array_append_new(n->pose_stems, json_string_nocheck(stem)) == 0) ||
             FAIL(why, "out of memory");
    }
    json_decref(scene_stems);
    label_set_free(&taken);
    return ok;
}

static bool name_outputs(naming *n, failure *why) {
    json_t *scene_stems = n->folder ? json_array() : json_pack("[s]", "");
    n->stems = json_array();
    n->owners = json_object();
    bool ok = (scene_stems || FAIL(why, "out of memory")) &&
              (!n->folder || name_scenes(n, scene_stems, why)) && name_takes(n, scene_stems, why);
    json_decref(scene_stems);
    return ok;
}

static bool names_folder(const options *o) {
    struct stat status;
    if (o->output[strlen(o->output) - 1] == '/')
        return true;
    if (formats_include(o->output))
        return false;
    return o->scenes.count > 1 || (stat(o->output, &status) == 0 && S_ISDIR(status.st_mode));
}

bool naming_create(naming *n, const options *o, failure *why) {
    *n = (naming){.options = o,
                  .frames = options_frames(o),
                  .is_film = o->output && path_has_extension(o->output, ".mp4")};
    n->is_numbered = options_ask_for_sequence(o) && !n->is_film;
    n->is_stamped = n->is_numbered && options_ask_for_times(o) && !(o->output && pattern_is_in(o->output));
    if (!takes_create(&n->takes, o, why) ||
        (n->is_stamped && !stamps_choose_form(&o->shot.times, &n->stamps, why)))
        return false;
    const char *named = o->output && !names_folder(o) ? o->output : NULL;
    if (named && o->scenes.count > 1)
        return FAIL(why, "with several scenes the output is a folder, not %s", named);
    n->folder = named ? NULL : o->output ? o->output : "";
    return formats_choose(&n->files, o, named, why) &&
           pattern_check(named ? named : n->folder, named && n->is_numbered, why) && name_outputs(n, why) &&
           (!options_ask_for_pose_folder(o) || name_poses(n, why));
}

void naming_free(naming *n) {
    takes_free(&n->takes);
    json_decref(n->stems);
    json_decref(n->owners);
    json_decref(n->pose_stems);
}

// The user's own name takes the suffix before its extension.
static int named_file(const naming *n, const char *suffix, uint32_t file, uint32_t frame,
                      char path[PATH_MAX]) {
    const char *extension = n->files.files[file].extension;
    const char *output = n->options->output, *dot = strrchr(output, '.');
    if (n->is_stamped)
        return snprintf(path, PATH_MAX, "%.*s%s_%s%s", (int)(dot - output), output, suffix,
                        stamp_of(n, frame).text, extension);
    char name[PATH_MAX];
    int length = snprintf(name, sizeof name, "%.*s%s%s", (int)(dot - output), output, suffix, extension);
    if (length >= PATH_MAX)
        return length;
    return n->is_numbered ? pattern_fill(name, frame, path) : snprintf(path, PATH_MAX, "%s", name);
}

bool naming_path(const naming *n, uint32_t index, uint32_t file, uint32_t frame, char path[PATH_MAX],
                 failure *why) {
    const char *stem = file_stem(n, index, file);
    int length = n->folder ? stem_file(n, stem, file, frame, path) : named_file(n, stem, file, frame, path);
    return length < PATH_MAX || FAIL(why, "the output's name is too long");
}

bool naming_poses(const naming *n, uint32_t index, char path[PATH_MAX], failure *why) {
    const char *stem = json_string_value(json_array_get(n->pose_stems, index));
    return snprintf(path, PATH_MAX, "%s%s%s", n->options->poses, stem ? stem : "", stem ? ".json" : "") <
               PATH_MAX ||
           FAIL(why, "the name of --poses is too long");
}

// Notes an input that is named as a frame is, under its name without the number.
static bool note_sequence(void *sequences, const char *name, const char *input) {
    const char *gap = strrchr(name, '_');
    size_t digits = gap ? strspn(gap + 1, "0123456789") : 0;
    if (digits < 4 || gap[1 + digits] != '.')
        return true;
    char key[PATH_MAX];
    snprintf(key, sizeof key, "%.*s%s", (int)(gap - name), name, gap + 1 + digits);
    return json_object_set_new_nocheck(sequences, key, json_string_nocheck(input)) == 0;
}

// A sequence gives way as a whole, to an input of any number, so that every part of a split job agrees.
static const char *input_in_way(const naming *n, const char *stem, uint32_t file, const inputs *in,
                                const json_t *sequences) {
    char path[PATH_MAX];
    if (!n->is_numbered)
        return stem_file(n, stem, file, 0, path) < PATH_MAX ? inputs_find(in, path) : NULL;
    bool fits = snprintf(path, sizeof path, "%s%s", stem, n->files.files[file].extension) < PATH_MAX;
    return fits ? json_string_value(json_object_get(sequences, path)) : NULL;
}

// The new name does not depend on which outputs are there already, so a job resumes under it.
static bool give_way(naming *n, uint32_t index, uint32_t file, const inputs *in, const json_t *sequences,
                     failure *why) {
    const char *own = file_stem(n, index, file), *input = input_in_way(n, own, file, in, sequences);
    if (!input)
        return true;
    char stem[PATH_MAX + 32], path[PATH_MAX];
    snprintf(stem, sizeof stem, "%s_render", own);
    for (uint32_t number = 2; json_object_get(n->owners, stem) || input_in_way(n, stem, file, in, sequences);
         number++)
        snprintf(stem, sizeof stem, "%s_render%u", own, number);
    if (!give_stem(n, index, file, stem, why) || !naming_path(n, index, file, n->frames.first, path, why))
        return false;
    terminal_complain("the output is %s%s, so as not to replace %s", path, n->is_numbered ? " and so on" : "",
                      input);
    return true;
}

static bool choose_stems(naming *n, const inputs *in, failure *why) {
    json_t *sequences = json_object();
    bool ok = !n->is_numbered || inputs_list_folder(in, n->folder, note_sequence, sequences) ||
              FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < n->takes.count; i++)
        for (uint32_t file = 0; ok && file < n->files.count; file++)
            ok = give_way(n, i, file, in, sequences, why);
    json_decref(sequences);
    return ok;
}

static bool check_spared(const inputs *in, const char *path, failure *why) {
    const char *input = inputs_find(in, path);
    return !input || FAIL(why, "cannot write %s: it would replace %s", path, input);
}

// Our own names come here too: a file system that ignores letter case can hide an input from choose_stems.
static bool check_outputs(const naming *n, uint32_t index, uint32_t file, const inputs *in, failure *why) {
    for (uint32_t i = 0; i < (n->is_numbered ? n->frames.count : 1); i++) {
        char path[PATH_MAX];
        if (naming_path(n, index, file, n->frames.first + i, path, why) && !check_spared(in, path, why))
            return false;
    }
    return true;
}

bool naming_spare_inputs(naming *n, failure *why) {
    inputs in;
    bool ok = inputs_gather(&in, n->options, why) && (!n->folder || choose_stems(n, &in, why));
    for (uint32_t i = 0; ok && i < n->takes.count; i++)
        for (uint32_t file = 0; ok && file < n->files.count; file++)
            ok = check_outputs(n, i, file, &in, why);
    char path[PATH_MAX];
    for (uint32_t i = 0; ok && n->options->poses && i < n->takes.count; i = takes_next_load(&n->takes, i))
        ok = naming_poses(n, i, path, why) && check_spared(&in, path, why);
    inputs_free(&in);
    return ok;
}

bool naming_screenshot(const options *o, char path[PATH_MAX], failure *why) {
    inputs in;
    bool ok = inputs_gather(&in, o, why);
    span stem = stem_of(o->scenes.words[0]);
    struct stat status;
    uint32_t number = 0;
    do
        snprintf(path, PATH_MAX, "%.*s_view_%04u.png", stem.length, stem.start, number++);
    while (lstat(path, &status) == 0 || inputs_find(&in, path));
    inputs_free(&in);
    return ok;
}
