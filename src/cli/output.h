// A file that appears whole or not at all: it has no name until it is whole. Where the file system
// cannot do that, it has a hidden one.
#ifndef GNOMON_CLI_OUTPUT_H
#define GNOMON_CLI_OUTPUT_H

#include "base/failure.h"

#include <limits.h>
#include <stdio.h>

#define OUTPUT_MOST_OPEN 32

typedef struct output {
    FILE *stream;          // its descriptor can be read, too
    const char *name;      // as given
    char path[PATH_MAX];   // with symbolic links followed, so that a link stays one
    char hidden[PATH_MAX]; // beside that, or empty while it has no name
    char handle[32];       // opens it while it has no name, in any process that inherits the stream's file
} output;

// Any thread may open one, up to OUTPUT_MOST_OPEN in all. `path` must outlive it.
bool output_open(output *out, const char *path, failure *why);

// Each closes the output. A commit that fails discards it.
bool output_commit(output *out, failure *why);
void output_discard(output *out);

// Whether a file could be written there; leaves nothing behind.
bool output_check(const char *path, failure *why);

// With its parents.
bool output_make_folder(const char *path, failure *why);

// Fills those of the three standard descriptors that are closed, or an output would take the number and get
// our messages. Writing to such a standard output still fails.
bool output_reserve_descriptors(void);

// Makes the signals that end the process discard the open outputs first.
void output_handle_signals(void);

#endif
