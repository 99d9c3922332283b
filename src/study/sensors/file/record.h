// Splits a line of text into fields. A quoted field may hold separators and line breaks, as RFC 4180 says.
#ifndef GNOMON_STUDY_SENSORS_FILE_RECORD_H
#define GNOMON_STUDY_SENSORS_FILE_RECORD_H

#include "study/decimal.h"

#define RECORD_MOST_BYTES 262144
#define RECORD_MOST_FIELDS 256 // Any more are only counted.

typedef struct record {
    const char *start, *next;
    uint32_t line_count;
    uint32_t count, filled_count; // The second is without the empty fields at its end.
    bool has_stray_quote;
    field fields[RECORD_MOST_FIELDS];
} record;

// Skips blanks, and the byte order mark with which each of several joined files may start.
const char *record_skip_lead(const char *text);

// Splits the record at `text`. There must be a line feed at `end`, and three bytes after it. A separator of
// ' ' stands for any run of blanks, and one of '\n' takes the whole line as it is.
void record_split(const char *text, const char *end, char separator, record *r);

#endif
