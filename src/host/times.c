#include "host/times.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define STEP_FORMS "a step is at least a second, and is written as 30s, 15min, 2h, 7d or 1mo"

typedef struct time_reader {
    const char *at;
    time_zone zone;
    bool has_last;
    date last_date; // A time with no date takes these from the one before it.
    int32_t last_offset;
} time_reader;

static bool skip(time_reader *r, const char *word) {
    r->at += strspn(r->at, " ");
    bool is_there = strncasecmp(r->at, word, strlen(word)) == 0;
    r->at += is_there ? strlen(word) : 0;
    return is_there;
}

static bool is_at_break(time_reader *r) {
    r->at += strspn(r->at, " ");
    return strchr(",/", *r->at) || strncmp(r->at, "..", 2) == 0;
}

static bool find_local_time(time_zone zone, double reading, moment *m, failure *why) {
    moment found[2];
    int count = zone_find_reading(zone, reading, found);
    *m = found[0];
    if (count == 2)
        return FAIL(why,
                    "the time is ambiguous, since the clocks go back and show it twice; write %s for the "
                    "first, or %s for the second",
                    moment_text(found[0]).text, moment_text(found[1]).text);
    if (count == 1)
        return true;
    moment after = zone_reach_reading(zone, reading);
    return FAIL(why,
                "the time does not exist, since the clocks go forward from %.19s to %.19s; choose another, "
                "or write %s",
                moment_text((moment){after.time, found[0].offset}).text, moment_text(after).text,
                moment_text(found[0]).text);
}

static bool read_date(time_reader *r, bool *has_date, failure *why) {
    r->at += strspn(r->at, " ");
    *has_date = calendar_starts_with_date(r->at) || !r->has_last;
    if (*has_date && !calendar_starts_with_date(r->at))
        return FAIL(why, "a time starts with its year, month and day, as 2026-06-21T14:30+02:00 does");
    if (*has_date && !calendar_read_date(&r->at, &r->last_date, why))
        return false;
    if (*has_date && is_at_break(r))
        return FAIL(why, "the date has no time of day; add one such as T12:00");
    skip(r, "T");
    return true;
}

// As in ISO 8601, the end of a range needs no offset of its own.
static bool read_time(time_reader *r, bool ends_range, moment *m, failure *why) {
    bool has_date;
    double seconds;
    if (!read_date(r, &has_date, why) || !calendar_read_clock(&r->at, &seconds, why))
        return false;
    double reading = (double)date_to_days(r->last_date) * SECONDS_A_DAY + seconds;
    int32_t offset;
    bool is_utc = skip(r, "UTC") || skip(r, "GMT");
    bool has_offset = calendar_read_offset(&r->at, &offset) || is_utc;
    if (!is_at_break(r))
        return FAIL(why,
                    "cannot read '%.32s' after the time of day; an offset is Z or such as +02:00, and a "
                    "range is FIRST/LAST/STEP",
                    r->at);
    r->has_last = true;
    if (r->zone.kind != ZONE_NONE && !has_offset)
        return find_local_time(r->zone, reading, m, why);
    if (!has_offset && has_date && !ends_range)
        return FAIL(why, "the time has no offset and no time zone; end it with Z or an offset such as "
                         "+02:00, or give --zone a name such as Europe/Paris");
    r->last_offset = has_offset ? offset : r->last_offset;
    *m = zone_moment(r->zone.kind == ZONE_NONE ? zone_fixed(r->last_offset) : r->zone,
                     reading - r->last_offset);
    return true;
}

// ISO 8601's durations of one unit are read too. There, M is a month after P and a minute after PT.
static bool read_step(time_reader *r, time_step *step, failure *why) {
    static const struct {
        const char *name;
        time_step step;
    } units[] = {{"mo", {.months = 1}}, {"min", {.seconds = 60}}, {"m", {.seconds = 60}},
                 {"s", {.seconds = 1}}, {"h", {.seconds = 3600}}, {"d", {.days = 1}},
                 {"w", {.days = 7}},    {"", {.seconds = 60}}};
    bool counts_dates = !skip(r, "PT") && skip(r, "P");
    char *end;
    double count = strtod(r->at, &end);
    r->at = end;
    size_t unit = 0;
    if (!counts_dates || !skip(r, "m"))
        while (!skip(r, units[unit].name))
            unit++;
    time_step one = units[unit].step;
    if (!is_at_break(r) || !(count <= 1e6) || (one.seconds > 0 ? count * one.seconds < 1 : count < 1))
        return FAIL(why, STEP_FORMS);
    *step = (time_step){one.seconds * count, one.days * (int)count, one.months * (int)count};
    return one.seconds > 0 || count == floor(count) ||
           FAIL(why, "a step of days or months is a whole number");
}

static bool add(time_list *list, moment m, failure *why) {
    if (list->count == MOST_TIMES)
        return FAIL(why, "that makes more than %d times; take a longer step or a shorter range", MOST_TIMES);
    if (list->count == list->capacity) {
        moment *grown = realloc(list->moments, (2 * list->capacity + 16) * sizeof *grown);
        if (!grown)
            return FAIL(why, "out of memory");
        list->moments = grown;
        list->capacity = 2 * list->capacity + 16;
    }
    list->moments[list->count++] = m;
    return true;
}

moment times_step(moment from, time_step step, int count, time_zone zone) {
    zone = zone.kind == ZONE_NONE ? zone_fixed(from.offset) : zone;
    if (step.seconds > 0 || count == 0)
        return zone_moment(zone, from.time + count * step.seconds);
    double reading = reading_add_months(from.time + from.offset, count * step.months);
    return zone_reach_reading(zone, reading + (double)count * step.days * SECONDS_A_DAY);
}

static bool read_item(time_reader *r, time_list *list, failure *why) {
    moment first, last;
    time_step step = {.seconds = 3600};
    if (!read_time(r, false, &first, why))
        return false;
    if (!skip(r, "/") && !skip(r, ".."))
        return add(list, first, why);
    if (!read_time(r, true, &last, why) || (skip(r, "/") && !read_step(r, &step, why)))
        return false;
    if (last.time < first.time)
        return FAIL(why, "the range ends at %s, before it starts", moment_text(last).text);
    for (int i = 0;; i++) {
        moment m = times_step(first, step, i, r->zone);
        if (m.time > last.time + 1e-4) // A step may have no exact binary fraction.
            return true;
        if (!add(list, m, why))
            return false;
    }
}

bool times_parse(time_list *list, const char *text, time_zone zone, failure *why) {
    time_reader r = {.at = text, .zone = zone};
    do {
        if (!read_item(&r, list, why))
            return false;
    } while (skip(&r, ","));
    return *r.at == '\0' || FAIL(why, "a range is FIRST/LAST or FIRST/LAST/STEP");
}
