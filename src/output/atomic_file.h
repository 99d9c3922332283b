// A file that appears whole or not at all. It is written under a hidden name beside its place, and renamed.
#ifndef GNOMON_OUTPUT_ATOMIC_FILE_H
#define GNOMON_OUTPUT_ATOMIC_FILE_H

#include "base/failure.h"

#include <limits.h>
#include <stdio.h>

typedef struct atomic_file {
    FILE *stream;          // Its descriptor can be read too.
    const char *name;      // The path as it was given, for messages.
    char path[PATH_MAX];   // Symbolic links are followed, so that a link stays one.
    char hidden[PATH_MAX]; // The name that the file has until it is committed.
} atomic_file;

// `path` must outlive the file.
bool atomic_file_open(atomic_file *file, const char *path, failure *why);

// Each of these closes the file. A commit that fails discards it.
bool atomic_file_commit(atomic_file *file, failure *why);
void atomic_file_discard(atomic_file *file);

#endif
