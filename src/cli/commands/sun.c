#include "cli/commands/commands.h"

#include "cli/reports/json.h"
#include "host/sunlight.h"
#include "host/terminal.h"

#include <math.h>
#include <string.h>

#define FARTHEST_CLOCK (3 * 3600) // The most that a place's own clock leads the sun by, as in western China.

// The sun at one time, with the local day that the time is in.
typedef struct sighting {
    moment when;
    time_zone zone;
    gnr_sun_info sun;
    gnr_day_info day;
    double midnight;
} sighting;

// A clock that is far from the sun's, as UTC is in Sydney, would give one day's sunset and the next day's
// sunrise. The day is then that of mean solar time.
static time_zone choose_days_zone(time_zone zone, moment when, double longitude) {
    int32_t solar = (int32_t)lround(longitude * SECONDS_A_DAY / 360);
    return fabs(remainder(when.offset - solar, SECONDS_A_DAY)) > FARTHEST_CLOCK ? zone_fixed(solar) : zone;
}

// A day is searched only if it is not that of the last sighting.
static bool sight(const shot_settings *settings, moment when, sighting *s, failure *why) {
    s->when = when;
    s->zone = settings->zone.kind == ZONE_NONE ? zone_fixed(when.offset) : settings->zone;
    time_zone days = choose_days_zone(s->zone, when, settings->place[1]);
    int32_t day = day_of_reading(when.time + zone_moment(days, when.time).offset);
    double last_midnight = s->midnight;
    s->midnight = zone_midnight(days, day);
    return gnr_find_sun(settings->place, when.time, &s->sun, why->message) &&
           (s->midnight == last_midnight ||
            gnr_find_day(settings->place, s->midnight, zone_midnight(days, day + 1), &s->day, why->message));
}

// Null, unless the sun neither rises nor sets.
static const char *polar_word(const sighting *s) {
    if (!isnan(s->day.sunrise) || !isnan(s->day.sunset))
        return NULL;
    return s->day.starts_in_daylight ? "day" : "night";
}

static double scene_azimuth(const sighting *s, double north) {
    return fmod(s->sun.azimuth + north + 360, 360);
}

// The second that the event is in, which never belongs to the next day.
static time_text event_text(const sighting *s, double time) {
    return isnan(time) ? (time_text){"none"} : moment_text(zone_moment(s->zone, floor(time)));
}

static json_t *describe_event(const sighting *s, double time) {
    return isnan(time) ? json_null() : json_string(event_text(s, time).text);
}

static json_t *describe(const sighting *s, double north) {
    return json_pack("{ss sf sf sf sf so so ss?}", "time", moment_text(s->when).text, "azimuth",
                     s->sun.azimuth, "elevation", s->sun.elevation, "true_elevation", s->sun.true_elevation,
                     "scene_azimuth", scene_azimuth(s, north), "sunrise", describe_event(s, s->day.sunrise),
                     "sunset", describe_event(s, s->day.sunset), "polar", polar_word(s));
}

static void print_alone(const sighting *s, double north) {
    printf("time            %s\nazimuth         %.3f\nelevation       %.3f\ntrue elevation  %.3f\n",
           moment_text(s->when).text, s->sun.azimuth, s->sun.elevation, s->sun.true_elevation);
    if (north != 0)
        printf("scene azimuth   %.3f\n", scene_azimuth(s, north));
    char remark[32] = "";
    if (polar_word(s))
        snprintf(remark, sizeof remark, " (polar %s)", polar_word(s));
    printf("sunrise         %s%s\nsunset          %s%s\n", event_text(s, s->day.sunrise).text, remark,
           event_text(s, s->day.sunset).text, remark);
}

static void print_event_cell(const sighting *s, double time) {
    time_text text = event_text(s, time);
    const char *clock = strchr(text.text, 'T');
    printf("  %8.8s", clock ? clock + 1 : text.text);
}

static void print_row(const sighting *s, double north, bool is_first) {
    if (is_first)
        printf("%-25s  %8s  %9s  %14s  %8s  %8s%s\n", "time", "azimuth", "elevation", "true elevation",
               "sunrise", "sunset", north != 0 ? "  scene azimuth" : "");
    printf("%-25s  %8.3f  %9.3f  %14.3f", moment_text(s->when).text, s->sun.azimuth, s->sun.elevation,
           s->sun.true_elevation);
    print_event_cell(s, s->day.sunrise);
    print_event_cell(s, s->day.sunset);
    if (north != 0)
        printf("  %13.3f", scene_azimuth(s, north));
    if (polar_word(s))
        printf("  polar %s", polar_word(s));
    putchar('\n');
}

// The keys of a lone time are repeated at the top level.
static bool print_json(json_t *times, failure *why) {
    json_t *report = json_array_size(times) == 1 ? json_copy(json_array_get(times, 0)) : json_object();
    bool ok = report_print_json(json_object_set(report, "times", times) == 0 ? report : NULL, why);
    json_decref(report);
    return ok;
}

int command_sun(const options *o) {
    const time_list *list = &o->shot.times;
    sighting s = {.sun = gnr_default_sun_info(), .day = gnr_default_day_info(), .midnight = NAN};
    json_t *times = json_array();
    failure why;
    bool ok = true;
    for (uint32_t i = 0; ok && i < list->count; i++) {
        ok = sight(&o->shot, list->moments[i], &s, &why);
        if (ok && o->json)
            ok =
                json_array_append_new(times, describe(&s, o->shot.north)) == 0 || FAIL(&why, "out of memory");
        else if (ok && list->count == 1)
            print_alone(&s, o->shot.north);
        else if (ok)
            print_row(&s, o->shot.north, i == 0);
    }
    ok = ok && (!o->json || print_json(times, &why));
    json_decref(times);
    if (!ok)
        terminal_complain("%s", why.message);
    return ok ? EXIT_OK : EXIT_FAILED;
}
