#include "cli/study/outputs.h"

#include "base/integers.h"
#include "base/path.h"
#include "cli/files/folders.h"
#include "cli/files/inputs.h"
#include "cli/files/pattern.h"
#include "cli/study/figure.h"
#include "host/terminal.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_folder(const char *path) {
    struct stat status;
    return path[strlen(path) - 1] == '/' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

// A folder gets a table that is named after the scene and the part. Returns what snprintf does.
static int name_table(study_output *output, const options *o) {
    const char *scene = o->scenes.words[0], *slash = strrchr(scene, '/');
    const char *stem = slash ? slash + 1 : scene, *dot = strrchr(stem, '.');
    char number[16] = "";
    if (o->study.part.count)
        snprintf(number, sizeof number, "_%04u", o->study.part.number);
    size_t length = output->folder_length = strlen(output->path);
    return (int)length + snprintf(output->path + length, PATH_MAX - length, "%s%.*s%s.csv",
                                  output->path[length - 1] == '/' ? "" : "/",
                                  (int)(dot && dot > stem ? (size_t)(dot - stem) : strlen(stem)), stem,
                                  number);
}

static bool name_path(study_output *output, const char *typed, const options *o, failure *why) {
    study_part part = o->study.part;
    if (!pattern_check(typed, part.count > 0, why))
        return FAIL(why, "%s: one %%d or %%04d in a name stands for the number of --part", typed);
    int length = part.count && pattern_is_in(typed) ? pattern_fill(typed, part.number, output->path)
                                                    : snprintf(output->path, PATH_MAX, "%s", typed);
    if (length < PATH_MAX && is_folder(output->path))
        length = name_table(output, o);
    bool may_be_shared = part.count > 1 && !pattern_is_in(typed) && !output->folder_length;
    if (length < PATH_MAX)
        length =
            snprintf(output->draft, PATH_MAX, may_be_shared ? "%s.part%u" : "%s", output->path, part.number);
    return length < PATH_MAX || FAIL(why, "the name of an output is too long");
}

static bool choose_kind(study_output *output, const options *o, failure *why) {
    const char *path = output->path;
    output->kind = path_has_extension(path, ".csv")    ? OUTPUT_TABLE
                   : path_has_extension(path, ".json") ? OUTPUT_SUMMARY
                                                       : OUTPUT_FIGURE;
    if (output->kind != OUTPUT_FIGURE)
        return true;
    if (!figure_claims(path))
        return FAIL(why, "%s: a study writes a .csv, .png, .glb or .json file, or into a folder such as out/",
                    path);
    if (o->study.part.count > 1)
        return FAIL(why, "%s needs all the sensors, so it cannot go with --part; write a .csv", path);
    shot_settings settings = options_combination(o, 0);
    return figure_check(path, &settings, why);
}

static bool is_same_file(const char *a, const char *b) {
    char resolved[2][PATH_MAX];
    return path_resolve(a, resolved[0]) && path_resolve(b, resolved[1]) &&
           strcmp(resolved[0], resolved[1]) == 0;
}

static bool check_distinct(const output_list *list, const study_output *output, failure *why) {
    for (const study_output *earlier = list->outputs; earlier < output; earlier++) {
        if (is_same_file(earlier->path, output->path))
            return FAIL(why, "-o names %s twice", output->path);
        if (earlier->kind == OUTPUT_TABLE && output->kind == OUTPUT_TABLE)
            return FAIL(why, "a study writes one table, with all its measures; drop %s or %s", earlier->path,
                        output->path);
    }
    return true;
}

static bool holds_number(const char *path, uint32_t number) {
    for (const char *at = path; *at; at++)
        if (isdigit((unsigned char)*at) && (at == path || !isdigit((unsigned char)at[-1])) &&
            strtoull(at, NULL, 10) == number)
            return true;
    return false;
}

static bool lacks_number(const study_output *output, study_part part) {
    return strcmp(output->draft, output->path) != 0 && !holds_number(output->path, part.number);
}

static bool check_resumable(const study_output *output, const options *o, failure *why) {
    return !o->skip_existing || !lacks_number(output, o->study.part) ||
           FAIL(why, "--skip-existing cannot tell which part wrote %s; put %%d in the name", output->path);
}

// The figures take the words of --column in turn, and the last one holds for the rest.
static bool choose_columns(const output_list *list, const study_options *o, const column_list *columns,
                           failure *why) {
    uint32_t index = 0, figure_count = 0;
    while (o->against && columns->columns[index].comparison != COMPARISON_DIFFERENCE)
        index++;
    for (study_output *output = list->outputs; output < list->outputs + list->count; output++) {
        if (output->kind != OUTPUT_FIGURE)
            continue;
        const char *name = figure_count < o->shown.count ? o->shown.words[figure_count] : NULL;
        if (name && !columns_find(columns, name, strlen(name), "--column", &index, why))
            return false;
        output->shown = &columns->columns[index];
        figure_count++;
    }
    return o->shown.count <= figure_count ||
           FAIL(why, "each --column needs a .png or .glb of its own; add one with -o");
}

bool outputs_name(output_list *list, const options *o, const column_list *columns, failure *why) {
    word_list typed = o->study.outputs;
    *list = (output_list){typed.count, calloc(max_u32(typed.count, 1), sizeof *list->outputs)};
    if (!list->outputs)
        return FAIL(why, "out of memory");
    for (uint32_t i = 0; i < typed.count; i++) {
        study_output *output = &list->outputs[i];
        if (!name_path(output, typed.words[i], o, why) || !choose_kind(output, o, why) ||
            !check_distinct(list, output, why) || !check_resumable(output, o, why))
            return false;
    }
    return choose_columns(list, &o->study, columns, why);
}

static bool prepare(const study_output *output, const inputs *in, study_part part, failure *why) {
    const char *input = inputs_find(in, output->path);
    if (input)
        return FAIL(why, "%s would overwrite %s; give -o another name", output->path, input);
    if (!folder_takes_file(output->path, why))
        return false;
    if (lacks_number(output, part))
        terminal_complain(
            "note: %s does not carry the part's number; put %%d in a name that all the parts are "
            "given",
            output->path);
    return true;
}

bool outputs_prepare(const output_list *list, const options *o, failure *why) {
    if (list->count == 0)
        return true;
    inputs in;
    bool ok = inputs_gather(&in, o, why);
    // A file may lie in a folder that a later -o names.
    for (const study_output *output = list->outputs; ok && output < list->outputs + list->count; output++) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)output->folder_length, output->path);
        ok = folder_make(folder, why);
    }
    for (uint32_t i = 0; ok && i < list->count; i++)
        ok = prepare(&list->outputs[i], &in, o->study.part, why);
    inputs_free(&in);
    return ok;
}

bool outputs_exist(const output_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        if (access(list->outputs[i].path, F_OK) != 0)
            return false;
    return list->count > 0;
}
