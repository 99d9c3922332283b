#include "cli/job/job_report.h"

#include "cli/reports/json.h"

#include <stdio.h>
#include <stdlib.h>

json_t *job_report_create(word_list scenes) {
    json_t *report = json_pack("{ss sn sb sn s[] s[]}", "version", GNOMON_VERSION, "device", "interrupted",
                               false, "failure", "notes", "files");
    for (uint32_t i = 0; report && i < scenes.count; i++) {
        json_t *file = json_pack("{so ss s[] s[] s[] sn}", "scene", report_text(scenes.words[i]), "status",
                                 "unfinished", "outputs", "warnings", "notes", "failure");
        if (json_array_append_new(json_object_get(report, "files"), file) != 0) {
            json_decref(report);
            report = NULL;
        }
    }
    return report;
}

static json_t *file_of(const json_t *report, uint32_t scene) {
    return json_array_get(json_object_get(report, "files"), scene);
}

static bool has_failed(const json_t *owner) {
    return !json_is_null(json_object_get(owner, "failure"));
}

bool job_report_add_message(json_t *report, uint32_t scene, message_kind kind, const char *message) {
    json_t *owner = kind == MESSAGE_JOB_NOTE || kind == MESSAGE_JOB_FAILURE ? report : file_of(report, scene);
    if (kind == MESSAGE_FAILURE || kind == MESSAGE_JOB_FAILURE)
        return has_failed(owner) || json_object_set_new(owner, "failure", report_text(message)) == 0;
    json_t *list = json_object_get(owner, kind == MESSAGE_WARNING ? "warnings" : "notes");
    return kind == MESSAGE_SUCCESS || json_array_append_new(list, report_text(message)) == 0;
}

bool job_report_set_device(json_t *report, const char *name) {
    return json_object_set_new(report, "device", report_text(name)) == 0;
}

// A load that is tried again meets its own pictures, so one that was written comes before one that was kept.
static int compare_outputs(const void *first, const void *second) {
    const journal_output *a = first, *b = second;
    if (a->frame != b->frame)
        return a->frame > b->frame ? 1 : -1;
    return a->file != b->file ? (int)a->file - (int)b->file : a->is_kept - b->is_kept;
}

static json_t *describe_time(const naming *names, uint32_t frame) {
    const time_list *times = &names->options->shot.times;
    if (times->count == 0 || (times->count > 1 && names->is_film))
        return json_null();
    return json_string(moment_text(times->moments[times->count > 1 ? frame : 0]).text);
}

static json_t *describe_output(const naming *names, uint32_t index, journal_output output) {
    const take *t = &names->takes.takes[index];
    char path[PATH_MAX];
    if (!naming_path(names, index, output.file, output.frame, path, &(failure){0}))
        return NULL;
    return json_pack("{so ss so so so so sb}", "path", report_text(path), "show",
                     choice_name(&output_choice, names->files.files[output.file].output).text, "variant",
                     report_text(t->variant_name), "view", report_text(t->view_name), "frame",
                     names->is_numbered ? json_integer(output.frame) : json_null(), "time",
                     describe_time(names, output.frame), "kept", output.is_kept);
}

static bool add_outputs(json_t *file, const naming *names, uint32_t index, journal_entry *entry) {
    if (!entry->outputs)
        return true;
    qsort(entry->outputs, entry->output_count, sizeof *entry->outputs, compare_outputs);
    bool ok = true;
    for (const journal_output *o = entry->outputs; ok && o < entry->outputs + entry->output_count; o++)
        if (o == entry->outputs || o->frame != o[-1].frame || o->file != o[-1].file)
            ok = json_array_append_new(json_object_get(file, "outputs"), describe_output(names, index, *o)) ==
                 0;
    return ok;
}

// Completes the file whose takes start at `*index`, and moves past them.
static bool complete_file(journal *j, uint32_t *index) {
    const take_list *takes = &j->names->takes;
    uint32_t scene = takes->takes[*index].scene;
    json_t *file = file_of(j->report, scene);
    bool ok = true, is_finished = true;
    while (ok && *index < takes->count && takes->takes[*index].scene == scene) {
        is_finished &= j->entries[*index].is_finished && *index < j->turn;
        for (uint32_t end = takes_next_load(takes, *index); ok && *index < end; ++*index)
            ok = add_outputs(file, j->names, *index, &j->entries[*index]);
    }
    const char *status = has_failed(file) ? "failed" : is_finished ? "done" : "unfinished";
    return ok && json_object_set_new(file, "status", json_string(status)) == 0;
}

bool job_report_print(journal *j, bool is_interrupted) {
    bool ok = j->report && !j->lacks_memory &&
              json_object_set_new(j->report, "interrupted", json_boolean(is_interrupted)) == 0;
    for (uint32_t index = 0; ok && j->names && index < j->names->takes.count;)
        ok = complete_file(j, &index);
    ok = ok && report_print_json(j->report, &(failure){0});
    // A signal may end the process next. An error stays on the stream, for main to find.
    fflush(stdout);
    return ok;
}
