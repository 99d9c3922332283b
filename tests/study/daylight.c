// The suns and the sky that a weather file gives, against sums and formulas that are worked out here.
#include "climate.h"

#include "base/linear.h"
#include "study/sun.h"
#include "study/weather/perez.h"
#include "study/weather/sky_dome.h"

static daylight_sum gather(uint32_t first_date, uint32_t last_date, double north) {
    daylight_sum light;
    if (!climate_gather(first_date, last_date, north, &light))
        fail_msg("%s", climate_error);
    return light;
}

static double level_in(uint32_t first_date, uint32_t last_date) {
    daylight_sum light = gather(first_date, last_date, 0);
    double level = expose(light.directions, light.count).level;
    free(light.directions);
    return level;
}

static void assert_period_refused(uint32_t first_date, uint32_t last_date, const char *cause) {
    daylight_sum light;
    assert_false(climate_gather(first_date, last_date, 0, &light));
    assert_mentions(climate_error, cause);
}

// The file starts in December and holds a leap day, and its first ten days come a second time.
TEST(level_ground_gets_the_global_sum_of_a_mean_year) {
    climate c = {{60, 25}, 2, .year = 2019, .first_day = 334, .day_count = 366, .records_per_hour = 1};
    double sum = climate_write(&c);
    c.day_count += 10;
    climate_write(&c);
    assert_near(level_in(101, 1231), sum, 1e-4 * sum);
    assert_mentions(climate_warnings, "holds 376 days");
}

// A minute at a time, in the scene's frame with north along -Z.
static exposure direct_exposure(const climate *c, double *hours) {
    exposure e = {0};
    for (int minute = 0; minute < 1440 * c->day_count; minute++) {
        sun_position sun = sun_find(c->place, climate_start(c) + 60 * (minute + 0.5));
        if (sun.elevation <= 0)
            continue;
        double energy = CLIMATE_DIRECT / 60000, level = energy * cos(radians(sun.elevation));
        double east = level * sin(radians(sun.azimuth)), north = level * cos(radians(sun.azimuth));
        e.level += energy * sin(radians(sun.elevation));
        *(east > 0 ? &e.east : &e.west) += fabs(east);
        *(north > 0 ? &e.north : &e.south) += fabs(north);
        *hours += 1.0 / 60;
    }
    return e;
}

TEST(walls_get_the_direct_light_of_each_hour_that_ends_at_its_label) {
    static const climate sites[] = {
        {{45, 8}, 1, .year = 2022, .first_day = 100, .day_count = 6, .records_per_hour = 1},
        {{-34.9, 138.6}, 9.5, .year = 2022, .first_day = 340, .day_count = 6, .records_per_hour = 1},
        {{78, 15}, 1, .year = 2022, .first_day = 170, .day_count = 6, .records_per_hour = 2},
        {{-14, -172}, 13, .year = 2022, .first_day = 0, .day_count = 6, .records_per_hour = 1},
    };
    for (const climate *c = sites; c < sites + 4; c++) {
        double hours = 0;
        exposure wanted = direct_exposure(c, &hours);
        climate_write(c);
        daylight_sum light = gather(101, 1231, 0);
        uint32_t suns = light.count - CLIMATE_SKY_COUNT;
        assert_exposure(expose(light.directions + CLIMATE_SKY_COUNT, suns), wanted, 5e-3);
        assert_near(suns / hours, 4.05, 0.1);
        free(light.directions);
    }
}

TEST(north_turns_the_suns_and_the_sky) {
    climate c = {{45, 8}, 1, .year = 2022, .first_day = 20, .day_count = 1, .records_per_hour = 1};
    climate_write(&c);
    for (int field = FIELD_GLOBAL; field <= FIELD_DIFFUSE; field++)
        climate_set(CLIMATE_HEADER_LINES + 13, CLIMATE_HEADER_LINES + 24, field, "0");
    daylight_sum plain = gather(101, 1231, 0), turned = gather(101, 1231, 90);
    const uint32_t counts[] = {CLIMATE_SKY_COUNT, plain.count};
    for (int i = 0; i < 2; i++) {
        exposure e = expose(plain.directions, counts[i]);
        assert_true(e.south > 1.5 * e.north && e.east > 1.3 * e.west);
        assert_exposure(
            expose(turned.directions, counts[i]),
            (exposure){e.level, .east = e.north, .south = e.east, .west = e.south, .north = e.west}, 3e-3);
    }
    free(plain.directions);
    free(turned.directions);
}

TEST(a_period_takes_its_own_days) {
    climate c = {{45, 8}, 1, .year = 2022, .first_day = 364, .day_count = 2, .records_per_hour = 1};
    double sum = climate_write(&c);
    c.first_day = 363, c.day_count = 4;
    climate_write(&c);
    assert_near(level_in(1231, 101), sum, 1e-4 * sum);
    assert_period_refused(1231, 103, "the weather has no 3 January");
    assert_period_refused(230, 301, "gnr_study_desc.first_date");
    assert_period_refused(101, 1301, "gnr_study_desc.last_date");

    // A file that was cut short does not pass for a year.
    climate_replace(" 1/ 2\n", "12/29\n");
    assert_period_refused(101, 1231, "runs from 30 December to 2 January, on line 104");
    assert_near(level_in(1231, 101), sum, 1e-4 * sum);
}

TEST(a_leap_day_counts_if_the_file_has_it) {
    climate c = {{45, 8}, 1, .year = 2024, .first_day = 58, .day_count = 3, .records_per_hour = 1};
    double sum = climate_write(&c), leap_day = level_in(229, 229);
    assert_near(level_in(228, 301), sum, 1e-4 * sum);
    assert_near(leap_day, sum / 3, 1e-3 * sum);
    climate_cut(CLIMATE_HEADER_LINES + 25, CLIMATE_HEADER_LINES + 48);
    assert_near(level_in(228, 301), sum - leap_day, 1e-4 * sum);
    assert_period_refused(229, 229, "the weather has no 29 February");
}

// One sky from each bin of clearness. The parameters were worked out in NumPy from another copy of the table.
TEST(the_sky_has_the_published_parameters) {
    static const struct {
        double elevation, direct, diffuse;
        perez_sky wanted;
    } skies[] = {
        {30, 0, 150, {0.69466, -0.51586, 1.01544, -0.70539, 0.00773}},
        {50, 40, 300, {-1.13648, -1.11676, 8.91957, -2.42276, 0.16101}},
        {35, 150, 220, {-1.08656, -0.83956, 10.97411, -3.14505, 0.10577}},
        {60, 300, 350, {-0.86565, -0.87398, 13.42118, -3.14363, 0.26235}},
        {25, 450, 110, {-0.97702, -0.36845, 12.92027, -3.30457, 0.04762}},
        {45, 600, 130, {-1.02021, -0.29207, 13.05169, -3.46341, 0.23764}},
        {40, 750, 90, {-0.97588, -0.20608, 14.59347, -3.91517, 0.59630}},
        {55, 900, 70, {-0.99204, -0.20568, 21.43736, -6.12609, 1.24493}},
    };
    for (int i = 0; i < 8; i++) {
        perez_sky got = perez_fit(sin(radians(skies[i].elevation)), skies[i].direct, skies[i].diffuse, 1367);
        assert_near(got.a, skies[i].wanted.a, 1e-5);
        assert_near(got.b, skies[i].wanted.b, 1e-5);
        assert_near(got.c, skies[i].wanted.c, 1e-5);
        assert_near(got.d, skies[i].wanted.d, 1e-5);
        assert_near(got.e, skies[i].wanted.e, 1e-5);
    }
}

TEST(no_weather_makes_the_sky_negative_or_unbounded) {
    static const double lights[] = {0, 0.01, 5, 20, 50, 100, 200, 350, 500, 750, 1000, 2000};
    for (int elevation = 0; elevation <= 90; elevation += 5) {
        for (int i = 0; i < 12 * 11; i++) {
            perez_sky sky = perez_fit(sin(radians(elevation)), lights[i % 12], lights[1 + i / 12], 1367);
            for (int step = 0; step <= 10; step++) {
                double gradation = perez_gradation(&sky, pow(step / 10.0, 3));
                double indicatrix = perez_indicatrix(&sky, PI * step / 10);
                assert_true(gradation > 0 && gradation < 3 && indicatrix > 0 && indicatrix < 100);
            }
        }
    }
}

// The CIE's clear sky has Perez's form, but for a constant in its indicatrix.
static double clear_radiance(dvec3 toward, dvec3 sun) {
    double cosine = dvec3_dot(toward, sun);
    return (1 - exp(-0.32 / toward.y)) * (1 + 10 * exp(-3 * acos(cosine)) + 0.45 * cosine * cosine);
}

static dvec3 bearing_of(double azimuth, double elevation) {
    return (dvec3){cos(azimuth) * cos(elevation), sin(elevation), sin(azimuth) * cos(elevation)};
}

TEST(the_dome_keeps_a_skys_shape_and_its_light) {
    dvec3 sun = bearing_of(2, 0.6);
    sky_dome *dome = sky_dome_create();
    sky_dome_add(dome, &(perez_sky){-1, -0.32, 10, -3, 0.45}, sun, 120);
    double step = PI / 120, on_ground = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 60 * 240; i++) {
            dvec3 toward = bearing_of(step * (i % 240), step * (floor(i / 240.0) + 0.5));
            double radiance = clear_radiance(toward, sun);
            // Interpolation rounds off the peak at the sun.
            double tolerance = dvec3_dot(toward, sun) > cos(radians(8)) ? 0.1 : 0.01;
            if (pass == 0)
                on_ground += radiance * toward.y * hypot(toward.x, toward.z) * step * step;
            else
                assert_near(sky_dome_read(dome, toward) / (120 * radiance / on_ground), 1, tolerance);
        }
    }
    free(dome);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_ground_gets_the_global_sum_of_a_mean_year),
        cmocka_unit_test(walls_get_the_direct_light_of_each_hour_that_ends_at_its_label),
        cmocka_unit_test(north_turns_the_suns_and_the_sky),
        cmocka_unit_test(a_period_takes_its_own_days),
        cmocka_unit_test(a_leap_day_counts_if_the_file_has_it),
        cmocka_unit_test(the_sky_has_the_published_parameters),
        cmocka_unit_test(no_weather_makes_the_sky_negative_or_unbounded),
        cmocka_unit_test(the_dome_keeps_a_skys_shape_and_its_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
