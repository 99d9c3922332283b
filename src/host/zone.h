// Time zones, by the C library and tzdata.
#ifndef GNOMON_HOST_ZONE_H
#define GNOMON_HOST_ZONE_H

#include "host/calendar.h"

typedef enum zone_kind {
    ZONE_NONE,
    ZONE_FIXED,
    ZONE_NAMED
} zone_kind;

#define ZONE_NAME_SIZE 64

// Gives the seconds by which the zone of this name in tzdata is ahead of UTC at a time.
typedef int32_t zone_rules(const char *name, double time);

typedef struct time_zone {
    zone_kind kind;
    int32_t offset;    // Of a fixed zone, in seconds ahead of UTC.
    zone_rules *rules; // Of a named zone. Null stands for the C library's.
    char name[ZONE_NAME_SIZE];
} time_zone;

// Takes a name of tzdata, such as Europe/Paris, or an offset, such as +02:00, UTC-5 or Z. The C library holds
// one named zone at a time, in the environment, so call this before any thread starts. The other functions
// may then run on any thread.
bool zone_open(const char *name, time_zone *zone, failure *why);

// Does the same, but leaves the environment alone unless `rules` is null.
bool zone_open_by(zone_rules *rules, const char *name, time_zone *zone, failure *why);

static inline time_zone zone_fixed(int32_t offset) {
    return (time_zone){.kind = ZONE_FIXED, .offset = offset};
}

moment zone_moment(time_zone zone, double time);

// The times at which the zone's clocks show a reading, in order. Returns 1, or 2 if they go back over it, or
// 0 if they skip it. Then `moments` has the reading by the offsets before and after the change.
int zone_find_reading(time_zone zone, double reading, moment moments[2]);

// The first time at which the clocks show this reading or a later one.
moment zone_reach_reading(time_zone zone, double reading);

// The time at which a day starts, which may be at 01:00. `day` is as from date_to_days.
double zone_midnight(time_zone zone, int32_t day);

// The starts of `count` days from `first`, and then the end of the last, as gnr_study_desc takes them.
// Returns null if memory runs out. The caller frees it.
double *zone_midnights(time_zone zone, date first, uint32_t count);

#endif
