#include "cli/study/period.h"

#include "cli/study/columns.h"
#include "host/terminal.h"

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

static void choose_years(period *p) {
    int crossings = day_in_year(p->last) < day_in_year(p->first);
    p->first.year = is_leap_day(p->first)  ? LEAP_YEAR
                    : is_leap_day(p->last) ? LEAP_YEAR - crossings
                                           : TYPICAL_YEAR;
    p->last.year = p->first.year + crossings;
}

static bool read_dates(period *p, const study_options *o, failure *why) {
    const char *from = o->from ? o->from : "01-01", *to = o->to ? o->to : o->from ? o->from : "12-31";
    if (!read_date("--from", from, &p->first, why) || !read_date("--to", to, &p->last, why))
        return false;
    p->has_years = !lacks_year(from);
    if (p->has_years == lacks_year(to))
        return FAIL(why, "give a year to both --from and --to, or to neither");
    if (!p->has_years)
        choose_years(p);
    int32_t days = date_to_days(p->last) - date_to_days(p->first);
    p->day_count = (uint32_t)(days + 1);
    return days >= 0 || FAIL(why, "--to %s comes before --from %s", to, from);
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
    if (!counts_hours && !irradiates)
        *p = (period){0};
    return true;
}

static void warn(void *user, const char *message) {
    (void)user;
    terminal_complain("warning: %s", message);
}

static bool load_weather(period *p, const char *path, failure *why) {
    gnr_weather_desc desc = gnr_default_weather();
    desc.path = path;
    desc.warn = warn;
    p->weather = gnr_load_weather(&desc, why->message);
    p->weather_info = gnr_default_weather_info();
    return p->weather && gnr_get_weather_info(p->weather, &p->weather_info, why->message);
}

bool period_settle(period *p, const options *o, failure *why) {
    if (p->day_count == 0)
        return true;
    if (o->study.weather && !load_weather(p, o->study.weather, why))
        return false;
    const double *station = p->weather_info.place;
    memcpy(p->place, isnan(o->shot.place[0]) ? station : o->shot.place, sizeof p->place);
    if (p->weather &&
        fmax(fabs(p->place[0] - station[0]), fabs(remainder(p->place[1] - station[1], 360))) > NEARBY_DEGREES)
        terminal_complain("warning: --place %g,%g is far from %g,%g, where the weather of %s is", p->place[0],
                          p->place[1], station[0], station[1], o->study.weather);
    double hours = p->weather ? p->weather_info.utc_offset : round(p->place[1] / 15);
    p->zone = o->shot.zone.kind != ZONE_NONE ? o->shot.zone : zone_fixed((int32_t)lround(3600 * hours));
    if (!columns_measure(&o->study, GNR_MEASURE_SUN_HOURS))
        return true;
    p->midnights = zone_midnights(p->zone, p->first, p->day_count);
    return p->midnights || FAIL(why, "out of memory");
}

void period_free(period *p) {
    free(p->midnights);
    gnr_destroy_weather(p->weather);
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
    time_text t = offset_text(p->zone.offset);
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

failure period_place_text(const period *p) {
    failure text;
    failure_set(&text, "%g\u00b0 %c, %g\u00b0 %c", fabs(p->place[0]), p->place[0] < 0 ? 'S' : 'N',
                fabs(p->place[1]), p->place[1] < 0 ? 'W' : 'E');
    return text;
}
