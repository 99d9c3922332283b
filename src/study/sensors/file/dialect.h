// Learns how a file of sensors is written from its first lines, and reads each line in that way.
#ifndef GNOMON_STUDY_SENSORS_FILE_DIALECT_H
#define GNOMON_STUDY_SENSORS_FILE_DIALECT_H

#include "base/failure.h"
#include "study/sensors/file/header.h"

// It starts zeroed.
typedef struct dialect {
    header header, commented_header; // The best of the lines before the first sensor.

    char separator; // It is 0 until the first sensor.
    uint32_t columns[SENSOR_COLUMNS];
    uint32_t last_column;
    uint32_t least_fields, most_fields;

    char mark;           // The decimal mark, once a number has had one.
    bool is_mark_proven; // A number has had it where no thousands separator stands.
} dialect;

typedef struct sensor_line {
    record record;
    bool has_sensor;
    double values[SENSOR_COLUMNS]; // The normal has unit length.
} sensor_line;

// Reads the line at `text`, with `end` as for record_split. A failure does not say which line it is.
bool dialect_read_line(dialect *d, const char *text, const char *end, sensor_line *line, failure *why);

// Whether every comma so far could as well separate thousands.
static inline bool dialect_is_in_doubt(const dialect *d) {
    return d->separator == ',' && d->mark == ',' && !d->is_mark_proven;
}

#endif
