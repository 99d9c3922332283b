#include "cli/job/journal.h"

#include "cli/job/job_report.h"
#include "host/terminal.h"

#include <stdlib.h>

void journal_create(journal *j, const options *o) {
    *j = (journal){.options = o,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .heard = json_object(),
                   .report = o->json ? job_report_create(o->scenes) : NULL};
}

bool journal_add_takes(journal *j, const naming *names, failure *why) {
    pthread_mutex_lock(&j->lock);
    j->entries = calloc(names->takes.count, sizeof *j->entries);
    j->names = j->entries ? names : NULL;
    pthread_mutex_unlock(&j->lock);
    return j->entries || FAIL(why, "out of memory");
}

void journal_free(journal *j) {
    for (uint32_t i = 0; j->names && i < j->names->takes.count; i++) {
        json_decref(j->entries[i].messages);
        free(j->entries[i].outputs);
    }
    free(j->entries);
    json_decref(j->heard);
    json_decref(j->report);
}

static uint32_t scene_of(const journal *j, uint32_t take) {
    return j->names ? j->names->takes.takes[take].scene : 0;
}

static bool is_repeated(journal *j, message_kind kind, const char *message) {
    if (kind == MESSAGE_JOB_NOTE) {
        bool was_told = j->has_job_note;
        j->has_job_note = true;
        return was_told;
    }
    const json_t *heard_kind = json_object_get(j->heard, message);
    if (heard_kind && json_integer_value(heard_kind) == kind)
        return true;
    json_object_set_new_nocheck(j->heard, message, json_integer(kind));
    return false;
}

static void publish(journal *j, uint32_t load, message_kind kind, const char *message) {
    if (is_repeated(j, kind, message))
        return;
    terminal_complain("%s%s",
                      kind == MESSAGE_WARNING                            ? "warning: "
                      : kind == MESSAGE_NOTE || kind == MESSAGE_JOB_NOTE ? "note: "
                                                                         : "",
                      message);
    j->has_failure |= kind == MESSAGE_FAILURE || kind == MESSAGE_JOB_FAILURE;
    j->is_cut_short |= kind == MESSAGE_JOB_FAILURE;
    j->lacks_memory |= j->report && !job_report_add_message(j->report, scene_of(j, load), kind, message);
}

static void publish_waiting(journal *j, uint32_t load) {
    json_t *messages = j->entries[load].messages;
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *pair = json_array_get(messages, i);
        publish(j, load, (message_kind)json_integer_value(json_array_get(pair, 0)),
                json_string_value(json_array_get(pair, 1)));
    }
    json_decref(messages);
    j->entries[load].messages = NULL;
}

static bool put_aside(journal_entry *entry, message_kind kind, const char *message) {
    if (!entry->messages)
        entry->messages = json_array();
    return json_array_append_new(entry->messages,
                                 json_pack("[i o]", (int)kind, json_string_nocheck(message))) == 0;
}

// A message that there is no memory to keep is told out of turn.
void journal_tell(journal *j, uint32_t load, message_kind kind, const char *message) {
    pthread_mutex_lock(&j->lock);
    if (!j->is_closed && !j->is_cut_short &&
        (load == j->turn || !put_aside(&j->entries[load], kind, message)))
        publish(j, load, kind, message);
    pthread_mutex_unlock(&j->lock);
}

static bool append_output(journal_entry *entry, journal_output output) {
    if (entry->output_count == entry->output_capacity) {
        size_t capacity = 2 * entry->output_capacity + 1;
        journal_output *grown = realloc(entry->outputs, capacity * sizeof *grown);
        if (!grown)
            return false;
        entry->outputs = grown;
        entry->output_capacity = capacity;
    }
    entry->outputs[entry->output_count++] = output;
    return true;
}

void journal_add_output(journal *j, uint32_t take, journal_output output) {
    pthread_mutex_lock(&j->lock);
    j->lacks_memory |= j->report && !append_output(&j->entries[take], output);
    pthread_mutex_unlock(&j->lock);
}

static bool has_loads_left(const journal *j) {
    return j->names && !j->is_cut_short && j->turn < j->names->takes.count;
}

static void pass_turn(journal *j) {
    uint32_t scene = scene_of(j, j->turn);
    j->turn = takes_next_load(&j->names->takes, j->turn);
    if (!has_loads_left(j))
        return;
    if (scene_of(j, j->turn) != scene)
        json_object_clear(j->heard);
    publish_waiting(j, j->turn);
}

void journal_finish_load(journal *j, uint32_t load) {
    pthread_mutex_lock(&j->lock);
    j->entries[load].is_finished = true;
    while (!j->is_closed && has_loads_left(j) && j->entries[j->turn].is_finished)
        pass_turn(j);
    pthread_mutex_unlock(&j->lock);
}

void journal_set_device(journal *j, const char *name) {
    pthread_mutex_lock(&j->lock);
    j->lacks_memory |= j->report && !job_report_set_device(j->report, name);
    pthread_mutex_unlock(&j->lock);
}

bool journal_has_turn(journal *j, uint32_t load) {
    pthread_mutex_lock(&j->lock);
    bool has_turn = j->turn == load;
    pthread_mutex_unlock(&j->lock);
    return has_turn;
}

bool journal_close(journal *j, bool is_interrupted) {
    pthread_mutex_lock(&j->lock);
    if (!j->is_closed) {
        while (has_loads_left(j))
            pass_turn(j);
        if (j->options->json && !job_report_print(j, is_interrupted)) {
            terminal_complain("out of memory");
            j->has_failure = true;
        }
    }
    j->is_closed = true;
    bool ok = !j->has_failure;
    pthread_mutex_unlock(&j->lock);
    return ok;
}
