#include "cli/study/period.h"

#include "cli/study/columns.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The sun needs a year even where the dates have none. These have 365 days, and then 366.
#define TYPICAL_YEAR 2026
#define LEAP_YEAR 2028

#define NEARBY_DEGREES 2 // A weather station within this of the place is taken to stand for it.

static bool lacks_year(const char *text) {
    return strlen(text) == 5 && text[2] == '-';
}

static bool read_date(const char *flag_name, const char *text, date *d, failure *why) {
    char whole[16];
    snprintf(whole, sizeof whole, "%d-%.5s", LEAP_YEAR, text);
    if (lacks_year(text))
        return date_parse(whole, d, why) || FAIL(why, "%s %s is not a month and a day", flag_name, text);
    return date_parse(text, d, why) || FAIL(why, "%s %s: %s", flag_name, text, why->message);
}

static int day_in_year(date d) {
    return 32 * d.month + d.day;
}

static bool is_leap_day(date d) {
    return d.month == 2 && d.day == 29;
}

// Dates that have no year are given one first.
static void count_days(period *p) {
    if (!p->has_years) {
        int crossings = day_in_year(p->last) < day_in_year(p->first);
        p->first.year = is_leap_day(p->first)  ? LEAP_YEAR
                        : is_leap_day(p->last) ? LEAP_YEAR - crossings
                                               : TYPICAL_YEAR;
        p->last.year = p->first.year + crossings;
    }
    p->day_count = (uint32_t)(date_to_days(p->last) - date_to_days(p->first) + 1);
}

static bool read_dates(period *p, const study_options *o, failure *why) {
    const char *from = o->from ? o->from : "01-01", *to = o->to ? o->to : o->from ? o->from : "12-31";
    if (!read_date("--from", from, &p->first, why) || !read_date("--to", to, &p->last, why))
        return false;
    p->has_years = !lacks_year(from);
    if (p->has_years == lacks_year(to))
        return FAIL(why, "give a year to both --from and --to, or to neither");
    if (p->has_years && date_to_days(p->last) < date_to_days(p->first))
        return FAIL(why, "--to %s comes before --from %s", to, from);
    count_days(p);
    return true;
}

static bool exceeds_year(const period *p) {
    return p->last.year - p->first.year + (day_in_year(p->last) >= day_in_year(p->first)) > 1;
}

bool period_read(period *p, const options *o, failure *why) {
    const study_options *s = &o->study;
    bool counts_hours = columns_measure(s, GNR_MEASURE_SUN_HOURS);
    bool irradiates = columns_measure(s, GNR_MEASURE_IRRADIATION);
    *p = (period){0};
    if (s->to && !s->from)
        return FAIL(why, "--to needs --from, the first day");
    if (!read_dates(p, s, why))
        return false;
    if (irradiates && !s->weather)
        return FAIL(why, "irradiation needs --weather FILE.epw");
    if (irradiates && exceeds_year(p))
        return FAIL(why, "irradiation covers at most a year, as a weather file does; move --to earlier");
    if (counts_hours && !s->weather && isnan(o->shot.place[0]))
        return FAIL(why, "sun-hours needs --place LAT,LON, or --weather FILE.epw");
    if (counts_hours && !s->weather && !p->has_years)
        return FAIL(why, "sun-hours needs --from YYYY-MM-DD, and --to for more than that day");
    // A day on which the clocks go back has 25 hours.
    if (counts_hours && p->day_count * ceil(25 * 60 / s->step) > GNR_MAX_STEPS)
        return FAIL(why,
                    "%u days in steps of %g minutes are too many suns; lengthen --step or shorten the period",
                    p->day_count, s->step);
    if (!counts_hours && !irradiates)
        *p = (period){0};
    return true;
}

typedef struct warnings {
    shot_listener listener;
    bool is_strict;
    failure first; // It is kept only under --strict.
} warnings;

static void warn(void *user, const char *message) {
    warnings *w = user;
    if (!w->is_strict)
        w->listener.hear(w->listener.user, true, message);
    else if (!*w->first.message)
        failure_set(&w->first, "%s", message);
}

static bool load_weather(period *p, const options *o, shot_listener listener, failure *why) {
    warnings heard = {listener, o->shot.strict, {""}};
    gnr_weather_desc desc = gnr_default_weather();
    desc.path = o->study.weather;
    desc.warn = warn;
    desc.user = &heard;
    p->weather = gnr_load_weather(&desc, why->message);
    p->weather_info = gnr_default_weather_info();
    return p->weather && gnr_get_weather_info(p->weather, &p->weather_info, why->message) &&
           (!*heard.first.message || FAIL(why, "%s", heard.first.message));
}

// Irradiation is always at the station and by its clock. Only sun hours can be elsewhere.
static void choose_place(period *p, const options *o, shot_listener listener, bool counts_hours) {
    const double *station = p->weather_info.place, *given = o->shot.place;
    memcpy(p->place, counts_hours && !isnan(given[0]) ? given : station, sizeof p->place);
    bool is_far = fabs(given[0] - station[0]) > NEARBY_DEGREES ||
                  fabs(remainder(given[1] - station[1], 360)) > NEARBY_DEGREES;
    if (is_far && columns_measure(&o->study, GNR_MEASURE_IRRADIATION)) {
        failure line;
        failure_set(&line, "irradiation is measured at the place of %s, %g,%g, which is far from --place",
                    o->study.weather, station[0], station[1]);
        listener.hear(listener.user, true, line.message);
    }
    double hours =
        p->weather && !(is_far && counts_hours) ? p->weather_info.utc_offset : round(p->place[1] / 15);
    p->zone = counts_hours && o->shot.zone.kind != ZONE_NONE ? o->shot.zone
                                                             : zone_fixed((int32_t)lround(3600 * hours));
}

bool period_settle(period *p, const options *o, shot_listener listener, failure *why) {
    bool counts_hours = columns_measure(&o->study, GNR_MEASURE_SUN_HOURS);
    if (p->day_count == 0)
        return true;
    if (o->study.weather && !load_weather(p, o, listener, why))
        return false;
    if (!o->study.from) {
        const gnr_weather_info *w = &p->weather_info;
        p->first = (date){.month = (int)w->first_date[0], .day = (int)w->first_date[1]};
        p->last = (date){.month = (int)w->last_date[0], .day = (int)w->last_date[1]};
        count_days(p);
    }
    choose_place(p, o, listener, counts_hours);
    if (!counts_hours)
        return true;
    p->midnights = zone_midnights(p->zone, p->first, p->day_count);
    return p->midnights || FAIL(why, "out of memory");
}

void period_free(period *p) {
    free(p->midnights);
    gnr_destroy_weather(p->weather);
}

static bool holds_leap_day(const period *p) {
    for (uint32_t i = 0; i < p->day_count; i++)
        if (is_leap_day(date_from_days(date_to_days(p->first) + (int32_t)i)))
            return true;
    return false;
}

gnr_study_desc period_describe_study(const period *p, const options *o) {
    gnr_study_desc desc = gnr_default_study();
    desc.measures = 0;
    for (uint32_t i = 0; i < o->study.measures.count; i++)
        desc.measures |= o->study.measures.values[i];
    desc.tracer = options_combination(o, 0).tracer;
    desc.north = o->shot.north;
    desc.step = 60 * o->study.step;
    desc.albedo = o->study.albedo;
    desc.weather = p->weather;
    if (p->midnights) {
        memcpy(desc.place, p->place, sizeof desc.place);
        desc.day_count = p->day_count;
        desc.midnights = p->midnights;
    }
    if (desc.measures & GNR_MEASURE_IRRADIATION) {
        memcpy(desc.first_date, (uint32_t[]){(uint32_t)p->first.month, (uint32_t)p->first.day},
               sizeof desc.first_date);
        memcpy(desc.last_date, (uint32_t[]){(uint32_t)p->last.month, (uint32_t)p->last.day},
               sizeof desc.last_date);
        desc.skips_leap_day = p->has_years && !holds_leap_day(p);
    }
    return desc;
}

time_text period_date_text(const period *p, date d) {
    time_text t;
    if (p->has_years)
        snprintf(t.text, sizeof t.text, "%04d-%02d-%02d", d.year, d.month, d.day);
    else
        snprintf(t.text, sizeof t.text, "%02d-%02d", d.month, d.day);
    return t;
}

time_text period_zone_text(const period *p, const options *o) {
    time_text t;
    snprintf(t.text, sizeof t.text, "UTC%.16s", p->zone.offset ? offset_text(p->zone.offset).text : "");
    if (p->zone.kind == ZONE_NAMED)
        snprintf(t.text, sizeof t.text, "%s", o->shot.zone_name);
    return t;
}

failure period_days_text(const period *p) {
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    char ends[2][32];
    for (int i = 0; i < 2; i++) {
        date d = i ? p->last : p->first;
        snprintf(ends[i], sizeof ends[i], p->has_years ? "%d %s %d" : "%d %s", d.day, months[d.month - 1],
                 d.year);
    }
    failure text;
    failure_set(&text, p->day_count > 1 ? "%s to %s" : "%s", ends[0], ends[1]);
    return text;
}

failure period_place_text(const double place[2]) {
    failure text;
    failure_set(&text, "%g\u00b0 %c, %g\u00b0 %c", fabs(place[0]), place[0] < 0 ? 'S' : 'N', fabs(place[1]),
                place[1] < 0 ? 'W' : 'E');
    return text;
}
