#include "cli/files/formats.h"

#include "base/path.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static file_kind kind_of(const char *path) {
    const char *dot = strrchr(path, '.');
    int place = dot ? choice_find(&file_choice, dot + 1, strlen(dot + 1)) : -1;
    file_kind kind = place < 0 ? FILE_UNSAID : (file_kind)file_choice.values[place];
    return kind == FILE_PNG16 ? FILE_UNSAID : kind;
}

bool formats_include(const char *path) {
    return kind_of(path) != FILE_UNSAID || path_has_extension(path, ".mp4");
}

static bool blurs_ids(gnr_output output, file_kind kind) {
    return (output & ID_OUTPUTS) && (kind == FILE_JPG || kind == FILE_JPEG || kind == FILE_WEBP);
}

static output_file file_of_kind(gnr_output output, file_kind kind) {
    output_file file = {output, kind,
                        .format = kind == FILE_NPY || kind == FILE_PNG16 ? GNR_FORMAT_VALUES
                                  : kind == FILE_EXR                     ? GNR_FORMAT_FLOAT
                                                                         : GNR_FORMAT_SRGB8};
    snprintf(file.extension, sizeof file.extension, ".%.4s",
             choice_name(&file_choice, kind == FILE_PNG16 ? FILE_PNG : kind).text);
    return file;
}

// In a list, ids stay out of a lossy format that they would only have inherited.
static output_file choose_file(shown_output item, bool is_alone, const char *named) {
    file_kind inherited = named ? kind_of(named) : FILE_PNG;
    file_kind kind = item.file != FILE_UNSAID                         ? item.file
                     : !is_alone && blurs_ids(item.output, inherited) ? FILE_PNG
                                                                      : inherited;
    output_file file = file_of_kind(item.output, kind);
    if (named && (kind == FILE_UNSAID || path_has_extension(named, file.extension)))
        snprintf(file.extension, sizeof file.extension, "%s", strrchr(named, '.'));
    return file;
}

static bool check_opaque(const options *o, const char *name, failure *why) {
    return o->shot.background.kind != GNR_BACKGROUND_TRANSPARENT ||
           FAIL(why, "%s cannot be transparent; write .png, .webp or .exr, or give a colour", name);
}

static bool check_file(const output_file *file, const options *o, const char *named, failure *why) {
    choice_word word = choice_name(&output_choice, file->output);
    char item[64];
    snprintf(item, sizeof item, "%s%s", word.text, file->extension);
    bool is_named = named && path_has_extension(named, file->extension);
    if (named && !is_named && o->shot.shown.count == 1)
        return FAIL(why, "--show asks for a %s file, but -o names %s", file->extension, named);
    if (file->kind == FILE_PNG16 && !(file->output & (ID_OUTPUTS | GNR_OUTPUT_DEPTH)))
        return FAIL(why, "only depth and ids can be .png16; write %s.npy or %s.exr", word.text, word.text);
    if (blurs_ids(file->output, file->kind))
        return FAIL(why, "%s is lossy, and would blend the ids; write %s.png, %s.png16 or %s.npy",
                    file->extension, word.text, word.text, word.text);
    if (file->format == GNR_FORMAT_VALUES)
        return true;
    gnr_file_info info = gnr_default_file_info();
    const char *name = is_named ? named : item;
    return gnr_check_image(name, o->shot.size[0], o->shot.size[1], &info, why->message) &&
           (info.has_alpha || check_opaque(o, name, why));
}

static bool check_film(const options *o, const char *named, failure *why) {
    const shown_list *shown = &o->shot.shown;
    if (shown->count > 1 || shown->items[0].file != FILE_UNSAID)
        return FAIL(why, "%s: a film takes one output in --show, with no format", named);
    if (shown->items[0].output & ID_OUTPUTS)
        return FAIL(why, "%s: a film is lossy, and would blend the ids; write pictures", named);
    if (!check_opaque(o, named, why))
        return false;
    if (!options_ask_for_sequence(o))
        return FAIL(
            why,
            "a film needs --frames A-B, --turntable N, --views N, --cameras FILE or several times in --at");
    return (o->shot.size[0] % 2 == 0 && o->shot.size[1] % 2 == 0) ||
           FAIL(why, "a film's width and height must be even, not %ux%u", o->shot.size[0], o->shot.size[1]);
}

// Items that come to the same file count once, as "depth" and "depth.png" do.
static bool add_file(file_list *list, const output_file *file, failure *why) {
    for (const output_file *other = list->files; other < list->files + list->count; other++)
        if (other->output == file->output && strcasecmp(other->extension, file->extension) == 0)
            return other->kind == file->kind ||
                   FAIL(why, "--show cannot write %s both as .png and as .png16, which have one name",
                        choice_name(&output_choice, file->output).text);
    list->files[list->count++] = *file;
    return true;
}

bool formats_choose(file_list *list, const options *o, const char *named, failure *why) {
    const shown_list *shown = &o->shot.shown;
    *list = (file_list){0};
    if (named && !formats_include(named))
        return FAIL(why, "%s: an output ends in .png, .jpg, .webp, .exr, .npy or .mp4, or in / for a folder",
                    named);
    bool is_film = named && path_has_extension(named, ".mp4"), has_scaled_depth = false;
    for (const shown_output *item = shown->items; item < shown->items + shown->count; item++) {
        output_file file = choose_file(*item, shown->count == 1, named);
        if (!(is_film ? check_film(o, named, why) : check_file(&file, o, named, why)) ||
            !add_file(list, &file, why))
            return false;
        has_scaled_depth |= formats_is_scaled_depth(&file);
    }
    return has_scaled_depth || !options_have_flag(o, "depth-scale") ||
           FAIL(why, "--depth-scale goes with --show depth.png16");
}

bool formats_is_scaled_depth(const output_file *file) {
    return file->output == GNR_OUTPUT_DEPTH && file->kind == FILE_PNG16;
}

bool formats_need_floats(const file_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->files[i].format != GNR_FORMAT_SRGB8)
            return true;
    return false;
}
