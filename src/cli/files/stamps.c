#include "cli/files/stamps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double whole_reading(const moment *m) {
    return floor(m->time) + m->offset;
}

static int compare_readings(const void *first, const void *second) {
    const moment *a = first, *b = second;
    double gap =
        whole_reading(a) != whole_reading(b) ? whole_reading(a) - whole_reading(b) : a->offset - b->offset;
    return (gap > 0) - (gap < 0);
}

bool stamps_choose_form(const time_list *times, stamp_form *form, failure *why) {
    moment *sorted = malloc(times->count * sizeof *sorted);
    if (!sorted)
        return FAIL(why, "out of memory");
    memcpy(sorted, times->moments, times->count * sizeof *sorted);
    qsort(sorted, times->count, sizeof *sorted, compare_readings);
    *form = (stamp_form){0};
    bool ok = true;
    for (const moment *m = sorted; ok && m < sorted + times->count; m++) {
        form->has_seconds |= fmod(whole_reading(m), 60) != 0;
        form->has_offset |= m > sorted && whole_reading(m - 1) == whole_reading(m);
        if (m > sorted && compare_readings(m - 1, m) == 0)
            ok = FAIL(why, "--at has %s twice, so two pictures would have one name",
                      moment_text((moment){floor(m->time), m->offset}).text);
    }
    free(sorted);
    return ok;
}

// Windows allows no colon in a name.
time_text stamp_text(stamp_form form, moment m) {
    time_text whole = moment_text((moment){floor(m.time), m.offset}), stamp = {""};
    const size_t minutes_end = strlen("2026-06-21T09:30"), seconds_end = minutes_end + strlen(":00");
    for (size_t i = 0, length = 0; whole.text[i]; i++)
        if (whole.text[i] != ':' &&
            (i < minutes_end || (i < seconds_end ? form.has_seconds : form.has_offset)))
            stamp.text[length++] = whole.text[i];
    return stamp;
}
