// The times of --at: one, a list, or a range with a step.
#ifndef GNOMON_HOST_TIMES_H
#define GNOMON_HOST_TIMES_H

#include "host/zone.h"

#define MOST_TIMES 100000

typedef struct time_list {
    uint32_t count, capacity;
    moment *moments;
} time_list;

// Seconds pass evenly. Days and months keep the time of day across a change of the clocks.
typedef struct time_step {
    double seconds;
    int days, months;
} time_step;

// Adds TIME or FIRST/LAST[/STEP], or several with commas between. They are told by the zone's clocks, or
// without a zone by their own offsets. The message does not quote the text. The caller frees `moments`.
bool times_parse(time_list *list, const char *text, time_zone zone, failure *why);

// The moment that is `count` steps later, which may be negative.
moment times_step(moment from, time_step step, int count, time_zone zone);

#endif
