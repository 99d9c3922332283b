// Times as people type them, time zones, `gnomon sun`, and pictures by place and time.
#include "cli/files/naming.h"
#include "cli/sandbox.h"

#include <stdio.h>

// Gives the times with a space after each, or the message. It holds until the next call.
static const char *read_times(const char *text, const char *zone_name) {
    static failure result;
    time_zone zone = {0};
    time_list list = {0};
    result = (failure){""};
    bool ok = (!zone_name || zone_open(zone_name, &zone, &result)) && times_parse(&list, text, zone, &result);
    for (size_t i = 0, length = 0; ok && i < list.count && i < 20; i++)
        length += (size_t)snprintf(result.message + length, 50, "%s ", moment_text(list.moments[i]).text);
    free(list.moments);
    return result.message;
}

TEST(times_are_read_as_people_type_them) {
    static const char *const cases[][3] = {
        {"2026-06-21T14:30:15+02:00", NULL, "2026-06-21T14:30:15+02:00 "},
        {" 2026-6-1 9:05 +0530 ", NULL, "2026-06-01T09:05:00+05:30 "},
        {"20260621t143015z", NULL, "2026-06-21T14:30:15Z "},
        {"2026-06-21T14\u221203", NULL, "2026-06-21T14:00:00-03:00 "},
        {"2026-06-21 14:30 UTC", NULL, "2026-06-21T14:30:00Z "},
        {"1950-06-21T14:30:15.25Z,14:30:15,5,14:30:16,15:00", NULL,
         "1950-06-21T14:30:15.250Z 1950-06-21T14:30:15.500Z 1950-06-21T14:30:16Z 1950-06-21T15:00:00Z "},
        {"2024-02-29T24:00-00:30", NULL, "2024-03-01T00:00:00-00:30 "},
        {"2026-01-10T12:00,2026-07-10T12:00", "europe/PARIS",
         "2026-01-10T12:00:00+01:00 2026-07-10T12:00:00+02:00 "},
        {"2050-01-10T12:00", "Australia/Sydney", "2050-01-10T12:00:00+11:00 "},
        {"2026-07-10T12:00Z", "Asia/Kathmandu", "2026-07-10T17:45:00+05:45 "},
        {"2026-07-10T12:00", "UTC+2", "2026-07-10T12:00:00+02:00 "},
        {"2026-07-10T12:00", "-0330", "2026-07-10T12:00:00-03:30 "},
        {"2026-06-21T09:00+02/10:45/50min", NULL,
         "2026-06-21T09:00:00+02:00 2026-06-21T09:50:00+02:00 2026-06-21T10:40:00+02:00 "},
        {"2026-06-21T23:00Z..2026-06-22T00:30/PT1.5H", NULL, "2026-06-21T23:00:00Z 2026-06-22T00:30:00Z "},
        {"2026-10-25T02:00+02/03:00", "Europe/Paris",
         "2026-10-25T02:00:00+02:00 2026-10-25T02:00:00+01:00 2026-10-25T03:00:00+01:00 "},
        {"2026-03-28T12:00/2026-03-29T12:00/1d", "Europe/Paris",
         "2026-03-28T12:00:00+01:00 2026-03-29T12:00:00+02:00 "},
        {"2026-01-31T12:00Z/2026-04-01T00:00/P1M", NULL,
         "2026-01-31T12:00:00Z 2026-02-28T12:00:00Z 2026-03-31T12:00:00Z "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(read_times(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_bad_time_or_zone_is_refused_with_its_cause) {
    static const char *const cases[][3] = {
        {"2026-06-21T14:30", NULL, "no offset and no time zone"},
        {"2026-06-21T14:30Z,2026-12-21T14:30", NULL, "no offset and no time zone"},
        {"2026-10-25T02:30", "Europe/Paris", "ambiguous"},
        {"2026-04-05T01:45", "Australia/Lord_Howe",
         "01:45:00+11:00 for the first, or 2026-04-05T01:45:00+10:30"},
        {"2026-03-29T02:30", "Europe/Paris", "go forward from 2026-03-29T02:00:00 to 2026-03-29T03:00:00"},
        {"2011-12-30T12:00", "Pacific/Apia", "does not exist"},
        {"2100-02-29T12:00Z", NULL, "no day 29"},
        {"2026-21-06T12:00Z", NULL, "no month 21"},
        {"1799-12-31T12:00Z", NULL, "from 1800 to 2200"},
        {"21/06/2026", NULL, "starts with its year"},
        {"", NULL, "starts with its year"},
        {"2026-06-21", "Z", "no time of day"},
        {"2026-06-21T24:01Z", NULL, "to 24:00"},
        {"2026-06-21T14.30Z", NULL, "hours and minutes"},
        {"2026-06-21T12:00Z,", NULL, "hours and minutes"},
        {"2026-06-21 2:30 pm", "Z", "cannot read 'pm'"},
        {"2026-06-21T06:00-18:00", NULL, "FIRST/LAST"},
        {"2026-06-21T12:00Z/11:00", NULL, "before it starts"},
        {"2026-06-21T12:00Z/13:00/0", NULL, "at least a second"},
        {"2026-06-21T12:00Z/13:00/nan", NULL, "at least a second"},
        {"2026-06-21T12:00Z/13:00/1.5d", NULL, "whole number"},
        {"2026-06-21T12:00Z/13:00/1h/2", NULL, "FIRST/LAST"},
        {"2026-06-21T12:00Z/2200-01-01T00:00/1s", NULL, "more than 100000"},
        {"", "Paris", "did you mean Europe/Paris?"},
        {"", "PST", "unknown time zone 'PST'; give a name"},
        {"", "Europe", "unknown time zone"},
        {"", "tzdata.zi", "unknown time zone"},
        {"", "+25:00", "unknown time zone"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_holds(read_times(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_day_runs_from_one_midnight_to_the_next) {
    static const struct {
        const char *zone, *day, *start;
        double hours;
    } cases[] = {{"Europe/Paris", "2026-03-29", "2026-03-29T00:00:00+01:00", 23},
                 {"Europe/Paris", "2026-10-25", "2026-10-25T00:00:00+02:00", 25},
                 {"America/Sao_Paulo", "2017-10-15", "2017-10-15T01:00:00-02:00", 23},
                 {"America/Sao_Paulo", "2018-02-17", "2018-02-17T00:00:00-02:00", 25},
                 {"America/Havana", "2020-11-01", "2020-11-01T00:00:00-04:00", 25},
                 {"Pacific/Apia", "2011-12-30", "2011-12-31T00:00:00+14:00", 0},
                 {"+09:30", "19600229", "1960-02-29T00:00:00+09:30", 24}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        time_zone zone;
        date day;
        assert_true(zone_open(cases[i].zone, &zone, &(failure){0}));
        assert_true(date_parse(cases[i].day, &day, &(failure){0}));
        double *midnights = zone_midnights(zone, day, 1);
        assert_string_equal(moment_text(zone_moment(zone, midnights[0])).text, cases[i].start);
        assert_near(midnights[1] - midnights[0], cases[i].hours * 3600, 0);
        free(midnights);
    }
}

// Gives the name of the last frame, or the message.
static const char *last_output(const char *flags) {
    static char line[256], path[PATH_MAX];
    static failure why;
    snprintf(line, sizeof line, "render a.glb %s", flags);
    options o;
    naming names = {0};
    bool ok = parse_line(line, &o, &why) && naming_create(&names, &o, &why) &&
              naming_path(&names, 0, 0, names.frames.first + names.frames.count - 1, path, &why);
    naming_free(&names);
    options_free(&o);
    return ok ? path : why.message;
}

#define NOON "--place 1,2 --at 2026-06-21T12:00Z"

TEST(pictures_go_by_their_times_and_flags_must_agree) {
    static const char *const cases[][2] = {
        {NOON, "a.png"},
        {NOON " --frames 0-9", "a_0009.png"},
        {NOON "/14:00", "a_2026-06-21T1400.png"},
        {NOON "/14:00 --frames 1-1 --view top,left -o b.jpg", "b_top_2026-06-21T1300.jpg"},
        {NOON "/12:01/30s", "a_2026-06-21T120100.png"},
        {NOON ",12:00-05:00", "a_2026-06-21T1200-0500.png"},
        {NOON "/14:00 -o b%02d.png", "b02.png"},
        {NOON "/14:00 -o b.mp4", "b.mp4"},
        {NOON ",12:00", "12:00:00Z twice"},
        {NOON "/14:00 --frames 0-3", "which is frame 2"},
        {NOON "/14:00 --turntable 4", "--at has 3 times"},
        {NOON " --sun 1,2", "--at cannot go with --sun"},
        {"--at 2026-06-21T12:00Z", "--at goes with --place"},
        {"--place 1,2", "--place goes with --at"},
        {"--place 151.2,-33.9", "a latitude from -90 to 90"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_holds(last_output(cases[i][0]), cases[i][1]);
}

static json_t *ask_sun(const char *place, const char *at, const char *zone) {
    outcome o = GNOMON("sun", "--place", place, "--at", at, "--zone", zone, "--north", "-30", "--json");
    assert_int_equal(o.status, 0);
    return json_loads(o.out, 0, NULL);
}

static double number_in(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? "null" : json_string_value(value);
}

// The angles are pvlib's.
TEST(the_command_tells_the_sun_and_its_local_day) {
    json_t *sydney = ask_sun("-33.87,151.21", "2026-12-21T06:00", "Australia/Sydney");
    assert_near(number_in(sydney, "azimuth"), 116.5912, 0.003);
    assert_near(number_in(sydney, "scene_azimuth"), 116.5912 - 30, 0.003);
    assert_near(number_in(sydney, "elevation"), 2.9561, 0.003);
    assert_near(number_in(sydney, "true_elevation"), 2.7159, 0.003);
    assert_holds(text_in(sydney, "sunrise"), "2026-12-21T05:40:");
    assert_holds(text_in(sydney, "sunset"), "+11:00");
    assert_string_equal(text_in(sydney, "polar"), "null");
    json_t *same = ask_sun("33.87\u00b0 S, 151.21\u00b0 E", "2026-12-20T19:00Z", "+11");
    assert_true(json_equal(sydney, same));

    // Sydney's sunset and the next day's sunrise share a date in UTC.
    json_t *by_utc = ask_sun("-33.87,151.21", "2026-12-20T19:00Z", "Z");
    assert_holds(text_in(by_utc, "sunrise"), "2026-12-20T18:40:");
    assert_holds(text_in(by_utc, "sunset"), "2026-12-21T09:05:");
    json_decref(by_utc);

    json_t *svalbard = ask_sun("78.2,15.6", "2026-06-21T00:00,2026-12-21T12:00", "Europe/Oslo");
    for (size_t i = 0; i < 2; i++) {
        const json_t *time = json_array_get(json_object_get(svalbard, "times"), i);
        assert_string_equal(text_in(time, "polar"), i ? "night" : "day");
        assert_string_equal(text_in(time, "sunrise"), "null");
    }
    json_decref(sydney);
    json_decref(same);
    json_decref(svalbard);
    assert_holds(GNOMON("sun", "--place", "-90,0", "--at", "2026-06-21T12:00Z").out, "none (polar night)");
    assert_fails(GNOMON("sun", "--place", "1,2"), 2, "needs --place LAT,LON and --at TIME");
}

#define DRAW(...) \
    assert_succeeds(GNOMON("render", "m.gltf", "--size", "32x24", "--sky-rays", "2", __VA_ARGS__))
#define LONDON "--place", "51.5,-0.1", "--at"

static double mean_of(const char *path, const char *subtracted) {
    scene_image a = read_png(path), b = read_png(subtracted ? subtracted : path);
    double sum = 0;
    for (size_t i = 0; i < (size_t)4 * 32 * 24; i++)
        sum += i % 4 < 3 ? abs(a.pixels[i] - (subtracted ? b.pixels[i] : 0)) : 0;
    free(a.pixels);
    free(b.pixels);
    return sum / (3 * 32 * 24);
}

TEST(a_time_draws_what_its_bearing_does) {
    write_model("m.gltf", "", "");
    json_t *sun = ask_sun("51.5,-0.1", "2026-03-21T15:00", "Z");
    char turned[64], unturned[64];
    snprintf(turned, sizeof turned, "%.9f,%.9f", number_in(sun, "scene_azimuth"),
             number_in(sun, "elevation"));
    snprintf(unturned, sizeof unturned, "%.9f,%.9f", number_in(sun, "azimuth"), number_in(sun, "elevation"));
    json_decref(sun);
    DRAW(LONDON, "2026-03-21T15:00Z", "--north", "-30", "-o", "timed.png");
    DRAW("--sun", turned, "-o", "turned.png");
    DRAW("--sun", unturned, "--north", "-30", "-o", "north.png");
    DRAW("--sun", unturned, "-o", "unturned.png");
    assert_true(mean_of("timed.png", "turned.png") < 0.01 && mean_of("north.png", "turned.png") < 0.01);
    assert_true(mean_of("unturned.png", "turned.png") > 1);
}

// The lamp makes the exposure a metered one, which would brighten the night if each time had its own.
TEST(a_day_has_one_exposure_however_it_is_split) {
    write_model("m.gltf", "", "");
    DRAW(LONDON, "2026-03-21T00:00Z/12:00/6h", "--lamp", "2,2,2,100", "-o", "whole%d.png");
    DRAW(LONDON, "2026-03-21T00:00Z/12:00/6h", "--lamp", "2,2,2,100", "--frames", "0-0", "-o", "part.png");
    DRAW(LONDON, "2026-03-21T12:00Z", "--lamp", "2,2,2,100", "-o", "noon.png");
    assert_folder(".", "m.gltf noon.png part_2026-03-21T0000.png whole0.png whole1.png whole2.png ");
    assert_true(files_match("whole0.png", "part_2026-03-21T0000.png") &&
                files_match("whole2.png", "noon.png"));
    assert_true(mean_of("whole0.png", NULL) < mean_of("noon.png", NULL) / 4);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_read_as_people_type_them),
        cmocka_unit_test(a_bad_time_or_zone_is_refused_with_its_cause),
        cmocka_unit_test(a_day_runs_from_one_midnight_to_the_next),
        cmocka_unit_test(pictures_go_by_their_times_and_flags_must_agree),
        SANDBOXED(the_command_tells_the_sun_and_its_local_day),
        SANDBOXED(a_time_draws_what_its_bearing_does),
        SANDBOXED(a_day_has_one_exposure_however_it_is_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
