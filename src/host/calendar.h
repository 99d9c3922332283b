// Dates and clock times in ISO 8601, with no zone. A clock reading is in seconds since that clock showed
// 1970-01-01T00:00, so that it is a time of gnomon/study.h plus the clock's offset.
#ifndef GNOMON_HOST_CALENDAR_H
#define GNOMON_HOST_CALENDAR_H

#include "base/failure.h"

#include <stdint.h>

#define SECONDS_A_DAY 86400

typedef struct date {
    int year, month, day; // The last two count from 1.
} date;

// Days since 1970-01-01, and back.
int32_t date_to_days(date d);
date date_from_days(int32_t days);

// The day that a clock reading is in.
int32_t day_of_reading(double reading);

// A month or more later or earlier, at the same time of day. The 31st becomes a shorter month's last day.
double reading_add_months(double reading, int months);

// YYYY-MM-DD or YYYYMMDD, in the years that the sun is known for. The message does not quote the text.
bool date_parse(const char *text, date *d, failure *why);

// These move `*text` past what they read.
bool calendar_starts_with_date(const char *text);
bool calendar_read_date(const char **text, date *d, failure *why);
bool calendar_read_clock(const char **text, double *seconds, failure *why);
// Z, +02:00, +0200, +02 or +2, as seconds ahead of UTC. It is false if the text does not start with one.
bool calendar_read_offset(const char **text, int32_t *offset);

// A time, and the offset of the clock that tells it.
typedef struct moment {
    double time;
    int32_t offset; // In seconds ahead of UTC.
} moment;

typedef struct time_text {
    char text[48];
} time_text;

// Such as +02:00, or Z.
time_text offset_text(int32_t offset);

// Such as 2026-06-21T14:30:00+02:00, with a fraction only if the time has one.
time_text moment_text(moment m);

#endif
