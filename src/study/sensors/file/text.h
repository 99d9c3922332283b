// A text file that can be read at any offset, again and again. What comes through a pipe, or in UTF-16, is
// copied to a temporary file as it is first read.
#ifndef GNOMON_STUDY_SENSORS_FILE_TEXT_H
#define GNOMON_STUDY_SENSORS_FILE_TEXT_H

#include "base/failure.h"

#include <stddef.h>
#include <stdint.h>

typedef struct text_file text_file;

text_file *text_open(const char *path, failure *why);
void text_close(text_file *t);

// Gives fewer than `*size` bytes only at the end. Once that has been reached, any threads may read at once.
bool text_read(text_file *t, uint64_t offset, char *bytes, size_t *size, failure *why);

#endif
