// Gathers what happens to a job's loads, on any threads, and tells it in the order of the command line: on
// standard error as soon as each load's turn comes, and under --json on standard output at the end.
#ifndef GNOMON_CLI_JOB_JOURNAL_H
#define GNOMON_CLI_JOB_JOURNAL_H

#include "cli/files/naming.h"

#include <pthread.h>

typedef enum message_kind {
    MESSAGE_WARNING,
    MESSAGE_NOTE,
    MESSAGE_FAILURE,
    MESSAGE_SUCCESS,     // It is for a person, and no part of the JSON.
    MESSAGE_JOB_NOTE,    // It is told once, for the first load that has it.
    MESSAGE_JOB_FAILURE, // Nothing is told of any later load.
} message_kind;

typedef struct journal_output {
    uint32_t frame;
    uint32_t file; // Its place among the frame's.
    bool is_kept;  // It was there already.
} journal_output;

// A load's messages and state are in the entry of its first take.
typedef struct journal_entry {
    json_t *messages; // Those that wait, each after its kind.
    bool is_finished;
    journal_output *outputs;
    size_t output_count, output_capacity;
} journal_entry;

typedef struct journal {
    const options *options;
    const naming *names;    // It is null until the takes are known.
    journal_entry *entries; // One for each take.
    pthread_mutex_t lock;
    uint32_t turn;  // The load whose messages are printed as they come.
    json_t *heard;  // The lines of that load's scene so far, so that its variants do not repeat them.
    json_t *report; // The JSON object, less the outputs. It is null without --json.
    bool has_job_note, has_failure, is_cut_short, is_closed, lacks_memory;
} journal;

// `j` must not move.
void journal_create(journal *j, const options *o);
bool journal_add_takes(journal *j, const naming *names, failure *why);
void journal_free(journal *j);

// `load` is the number of a load's first take. Before there are takes, only the job has messages.
void journal_tell(journal *j, uint32_t load, message_kind kind, const char *message);
void journal_add_output(journal *j, uint32_t take, journal_output output);
void journal_finish_load(journal *j, uint32_t load);
void journal_set_device(journal *j, const char *name);

// Whether all the loads before this one have finished, so that the terminal is its own.
bool journal_has_turn(journal *j, uint32_t load);

// Tells all that is left, and prints the JSON. Only the first call does anything. Returns whether the job had
// no failure.
bool journal_close(journal *j, bool is_interrupted);

#endif
