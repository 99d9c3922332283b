// A weather file, however it was saved, reads as a clean one does or is refused by its line.
#include "climate.h"

#include <stdio.h>

// The first three days of April. NOON is the line of the second day's twelfth hour.
static const climate spring = {
    {45, 8}, 1, .year = 2022, .first_day = 90, .day_count = 3, .records_per_hour = 1};
#define FIRST (CLIMATE_HEADER_LINES + 1)
#define NOON (CLIMATE_HEADER_LINES + 36)
#define END 1000000

static exposure clean_exposure(const climate *c) {
    climate_write(c);
    return climate_expose();
}

static void assert_refused(const char *cause) {
    gnr_weather *weather = climate_load();
    gnr_destroy_weather(weather);
    assert_mentions(weather ? "success" : climate_error, cause);
}

static void assert_warned_only_of_its_length(void) {
    assert_mentions(climate_warnings, "holds only");
    assert_string_equal(strchr(climate_warnings, '\n'), "\n");
}

TEST(files_read_alike_however_they_were_saved) {
    static const char *const changes[][6] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "\r\r\n"},
        {"\n", ",,,,,\n,,,,,\n \n"},
        {"LOCATION", "\xef\xbb\xbfLOCATION"},
        {"LOCATION", "2022 weather\n\nLocation"},
        {",", " , "},
        {",", "\t"},
        {",", ";", ".", ","},
        {",", "\",\"", "\n", "\"\n\"", "LOCATION", "\"LOCATION"},
        {"Town", "\"Town, \"\"old\"\"\""},
        {"Town", "Washington, DC"},
        {"Second", "\"Two\nlines\""},
        {"DESIGN CONDITIONS,0\n", ""},
        {" 4/ 1, 4/ 3", "01-Apr,03-Apr"},
        {",60,?", ",0,?"},
        {",0.00,0.00,0.00,", ",0,-0.00,-2,"},
        {",0.00,0.00,0.00,", ",9999,9999,9999,"},
        {",999999,999999,999999,9999,180,2.5,5,5,9999,99999,9,999999999,999,0.999,999,99,999,999,99", ""},
        {"2022,4,2,", "1987,04,02,"},
    };
    exposure clean = clean_exposure(&spring);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        climate_write(&spring);
        for (int j = 0; j < 6 && changes[i][j]; j += 2)
            climate_replace(changes[i][j], changes[i][j + 1]);
        assert_exposure(climate_expose(), clean, 0);
        assert_warned_only_of_its_length();
    }
}

TEST(the_station_is_described_in_utf8) {
    static const char *const names[] = {"Z\xfcrich", "Z\xc3\xbcrich"};
    climate nepal = spring;
    nepal.place[0] = 27.7, nepal.place[1] = 85.3, nepal.zone = 5.75;
    for (int i = 0; i < 2; i++) {
        double sum = climate_write(&nepal);
        climate_replace("Town", names[i]);
        gnr_weather *weather = climate_load();
        gnr_weather_info info = gnr_default_weather_info();
        assert_true(gnr_get_weather_info(weather, &info, climate_error));
        assert_string_equal(info.name, names[1]);
        assert_true(info.place[0] == 27.7 && info.place[1] == 85.3 && info.utc_offset == 5.75);
        assert_near(info.global_irradiation, sum, 1e-4 * sum);
        gnr_destroy_weather(weather);
    }
}

TEST(one_missing_column_is_rebuilt_from_the_others) {
    static const char *const marks[] = {"9999", "", "-999"};
    exposure clean = clean_exposure(&spring);
    for (int i = 0; i < 3; i++) {
        climate_write(&spring);
        climate_set(NOON - 3, NOON + 3, FIELD_GLOBAL + i, marks[i]);
        assert_exposure(climate_expose(), clean, 1e-4);
        assert_mentions(climate_warnings, "line 41 and 6 more: one kind of radiation is missing");
    }
    climate_write(&spring);
    climate_set(FIRST, END, FIELD_GLOBAL, "0");
    assert_exposure(climate_expose(), clean, 5e-3);
}

TEST(global_light_alone_is_split) {
    // Erbs's model gives a diffuse share of 0.659 at a clearness index of 0.5. The sun is 49.3 degrees high.
    const double global = 0.5 * 1367 * 0.758;
    char value[16];
    snprintf(value, sizeof value, "%.1f", global);
    climate_write(&spring);
    for (int field = FIELD_GLOBAL; field <= FIELD_DIFFUSE; field++) {
        climate_set(FIRST, END, field, "0");
        climate_set(NOON + 1, NOON + 1, field, field == FIELD_GLOBAL ? value : "9999");
    }
    daylight_sum light;
    assert_true(climate_gather(101, 1231, 0, &light));
    assert_mentions(climate_warnings, "line 45: only the global radiation is given");
    assert_near(expose(light.directions, light.count).level, global / 1000, 1e-4);
    assert_near(expose(light.directions, CLIMATE_SKY_COUNT).level / light.global, 0.659, 0.02);
    free(light.directions);
}

TEST(missing_hours_come_from_the_nearest_days_or_are_refused) {
    exposure clean = clean_exposure(&spring);
    for (int field = FIELD_GLOBAL; field <= FIELD_DIFFUSE; field++)
        climate_set(NOON - 11, NOON + 12, field, "9999");
    assert_exposure(climate_expose(), clean, 2e-3);
    assert_mentions(climate_warnings, "is taken from the nearest days");
    climate_set(FIRST, END, FIELD_GLOBAL, "9999");
    climate_set(FIRST, END, FIELD_DIRECT, "9999");
    assert_refused("line 15: the radiation is missing");
}

TEST(columns_that_disagree_are_scaled_to_the_global) {
    static const char *const directs[] = {",350.00,", ",1000.00,"};
    for (int i = 0; i < 2; i++) {
        double sum = climate_write(&spring);
        climate_replace(",700.00,", directs[i]);
        assert_near(climate_expose().level, sum, 1e-4 * sum);
        assert_mentions(climate_warnings, "% of the global, and are scaled to it");
    }
}

TEST(several_records_an_hour_read_as_one_does) {
    climate month = spring;
    month.day_count = 28;
    exposure hourly = clean_exposure(&month);
    month.records_per_hour = 4;
    assert_exposure(clean_exposure(&month), hourly, 1e-3);
    assert_warned_only_of_its_length();

    // The same light, as the Wh/m^2 of each quarter of an hour.
    climate_set(FIRST, END, FIELD_GLOBAL, "9999");
    climate_set(FIRST, END, FIELD_DIFFUSE, "0");
    climate_replace(",233.33,", ",0,");
    climate_replace(",466.67,", ",0,");
    exposure in_watts = climate_expose();
    climate_replace(",700.00,", ",175.00,");
    assert_exposure(climate_expose(), in_watts, 1e-6);
    assert_mentions(climate_warnings, "read as the Wh/m2 of each record");
}

TEST(a_file_from_pvgis_is_put_on_its_true_clock) {
    climate asia = {{23, 120}, 8, .year = 2022, .first_day = 90, .day_count = 6, .records_per_hour = 1};
    daylight_sum light;
    climate_write(&asia);
    assert_true(climate_gather(403, 404, 0, &light));
    exposure clean = expose(light.directions, light.count);
    free(light.directions);
    // The cases are a file with an offset, one whose columns cannot tell the time, an older one with no
    // offset, and one whose rows were moved to local time.
    for (int i = 0; i < 4; i++) {
        asia.delay = i == 3 ? -20 : 8 * 60 - 20;
        climate_write(&asia);
        climate_replace("Made up", "ECMWF/ERA");
        if (i != 2)
            climate_replace("Second", "Irradiance Time Offset (h):-0.8333");
        // In UTC, the last hours of 4 April are the morning of the next local day.
        for (int field = FIELD_GLOBAL; field <= FIELD_DIFFUSE; field++)
            climate_set(FIRST + 4 * 24 - 3, FIRST + 4 * 24 - 1, field, "0");
        if (i == 1)
            climate_set(FIRST, END, FIELD_GLOBAL, "9999");
        assert_true(climate_gather(403, 404, 0, &light));
        assert_exposure(expose(light.directions, light.count), clean, 2e-3);
        assert_mentions(climate_warnings, i == 3 ? "20 minutes earlier" : "460 minutes later");
        free(light.directions);
    }
}

TEST(a_file_from_pvgis_keeps_its_clock_without_its_comment) {
    climate c = {{45, 8}, 1, .year = 2022, .first_day = 40, .day_count = 60, .records_per_hour = 1, 40.5};
    climate_write(&c);
    climate_replace("Second", "Irradiance Time Offset (h):-0.825");
    exposure clean = climate_expose();
    climate_replace("Irradiance Time Offset (h):-0.825", "");
    climate_replace("Made up", "ECMWF/ERA");
    assert_exposure(climate_expose(), clean, 8e-4);
    climate_set(FIRST, END, FIELD_GLOBAL, "9999");
    assert_exposure(climate_expose(), clean, 1e-2);
}

TEST(any_other_file_keeps_its_clock_and_is_warned_of) {
    climate late = spring;
    late.delay = 60;
    exposure e = clean_exposure(&late);
    assert_mentions(climate_warnings, "its light fits a sun 60 minutes later");
    assert_true(e.east > 1.2 * e.west);
}

TEST(damaged_files_are_refused_by_their_line) {
    static const struct {
        int line, field;
        const char *value, *cause;
    } cases[] = {
        {1, 0, "PLACE", "is not an EnergyPlus weather file"},
        {1, 6, "95", "line 1: the latitude is '95'"},
        {1, 7, "8E", "line 1: the longitude is '8E'"},
        {1, 8, "", "line 1: the time zone is ''"},
        {8, 2, "0", "line 8: the number of records an hour is '0'"},
        {8, 2, "2", "line 10: hour 2 of 1 April stands where hour 1 is due, with 2 records an hour"},
        {FIRST, FIELD_HOUR, "0", "line 9: the hour is '0'"},
        {NOON, FIELD_DAY, "31", "line 44: month 4 has no day 31"},
        {NOON, FIELD_DAY, "3", "line 44: hour 12 of 3 April cannot follow hour 11 of 2 April"},
        {NOON, FIELD_DIRECT, "lots", "line 44: the direct radiation is 'lots'"},
        {NOON, FIELD_DIRECT, "\"1,013\"", "line 44: the direct radiation is '1,013'"},
        {NOON, FIELD_GLOBAL, "5000", "line 44: the global radiation is 5000"},
        {NOON, FIELD_MINUTE, "60\n", "line 44 ends after 5 of"},
        {NOON, FIELD_GLOBAL, "1,5,2,5", "line 44 has more than"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        climate_write(&spring);
        climate_set(cases[i].line, cases[i].line, cases[i].field, cases[i].value);
        assert_refused(cases[i].cause);
    }
    static const struct {
        int first, last;
        const char *cause;
    } cuts[] = {
        {NOON, NOON, "line 44: hour 13 of 2 April stands where hour 12 is due"},
        {NOON - 11, NOON + 12, "line 33: hour 1 of 3 April cannot follow hour 24 of 1 April"},
        {NOON, END, "ends on line 43, part of the way through 2 April"},
        {FIRST, END, "has no hours"},
    };
    for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) {
        climate_write(&spring);
        climate_cut(cuts[i].first, cuts[i].last);
        assert_refused(cuts[i].cause);
    }
}

TEST(misuse_is_refused_by_name) {
    gnr_weather_desc desc = gnr_default_weather();
    static const char *const cases[][2] = {{NULL, "gnr_weather_desc.path is null"},
                                           {"no-such.epw", "no-such.epw: No such file"},
                                           {"tests", "tests: is a folder"},
                                           {"tests/package/examples-0.1.tar.gz", "is not text"}};
    for (int i = 0; i < 4; i++) {
        desc.path = cases[i][0];
        assert_null(gnr_load_weather(&desc, climate_error));
        assert_mentions(climate_error, cases[i][1]);
    }
    gnr_weather_info info = gnr_default_weather_info();
    assert_false(gnr_get_weather_info(NULL, &info, climate_error));
    assert_mentions(climate_error, "weather is null");
    gnr_destroy_weather(NULL);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_read_alike_however_they_were_saved),
        cmocka_unit_test(the_station_is_described_in_utf8),
        cmocka_unit_test(one_missing_column_is_rebuilt_from_the_others),
        cmocka_unit_test(global_light_alone_is_split),
        cmocka_unit_test(missing_hours_come_from_the_nearest_days_or_are_refused),
        cmocka_unit_test(columns_that_disagree_are_scaled_to_the_global),
        cmocka_unit_test(several_records_an_hour_read_as_one_does),
        cmocka_unit_test(a_file_from_pvgis_is_put_on_its_true_clock),
        cmocka_unit_test(a_file_from_pvgis_keeps_its_clock_without_its_comment),
        cmocka_unit_test(any_other_file_keeps_its_clock_and_is_warned_of),
        cmocka_unit_test(damaged_files_are_refused_by_their_line),
        cmocka_unit_test(misuse_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
