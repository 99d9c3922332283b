// Splits a text file into rows of fields, as a program or a spreadsheet has saved them.
#ifndef GNOMON_STUDY_WEATHER_ROWS_H
#define GNOMON_STUDY_WEATHER_ROWS_H

#include "base/failure.h"

#include <stdint.h>
#include <stdio.h>

#define ROW_MOST_BYTES 16384
#define ROW_MOST_FIELDS 64 // Any more are dropped.

typedef struct row_reader {
    FILE *stream;
    char separator; // While it is 0, each row takes the first comma, semicolon or tab that it has.
    char text[ROW_MOST_BYTES];

    // The row that was read last. Its fields have no quotes, and no blanks around them.
    uint32_t line;
    char row_separator;
    uint32_t field_count; // Without the empty ones at its end. It is 0 at the end of the file.
    char *fields[ROW_MOST_FIELDS];
} row_reader;

// Reads the next row that is not empty.
bool rows_read(row_reader *r, failure *why);

// A field past the last is empty.
const char *rows_field(const row_reader *r, uint32_t index);

// Returns false unless the whole field is a number. A decimal comma is taken unless commas separate the
// fields.
bool rows_number(const row_reader *r, uint32_t index, double *number);

#endif
