// The sun's place against ERFA, the free edition of the IAU's SOFA library, and its days against their
// definition.
#include "base/linear.h"
#include "base/random.h"
#include "study/sun.h"
#include "support/unit.h"

#include <erfa.h>
#include <erfam.h>
#include <stdio.h>

#define DAY 86400.0
#define RISING (-50.0 / 60)

static double midnight_of(int year, int month, int day) {
    double zero, mjd;
    assert_int_equal(eraCal2jd(year, month, day, &zero, &mjd), 0);
    return (mjd - 40587) * DAY;
}

// The Earth's place and motion at one time, which take ERFA far longer than a place on it does.
typedef struct ephemeris {
    double rotation, tt, x, y, s;
    double heliocentric[2][3], barycentric[2][3];
} ephemeris;

static ephemeris ephemeris_at(double time) {
    // Delta T as it was observed every 25 years from 1800, and a guess beyond 2025.
    static const double delta_t[] = {13.7, 10, 7.1, -3.2, -2.7, 23.6, 29.1, 45.5, 63.8,
                                     69.1, 75, 85,  100,  115,  130,  150,  170,  190};
    double place = (time - midnight_of(1800, 1, 1)) / (25 * 365.25 * DAY), share = fmod(place, 1);
    double days = (time - midnight_of(2000, 1, 1)) / DAY - 0.5;
    ephemeris e = {.rotation = eraEra00(ERFA_DJ00, days),
                   .tt = days + (delta_t[(int)place] * (1 - share) + delta_t[(int)place + 1] * share) / DAY};
    eraEpv00(ERFA_DJ00, e.tt, e.heliocentric, e.barycentric);
    eraXys00b(ERFA_DJ00, e.tt, &e.x, &e.y, &e.s);
    return e;
}

static sun_position erfa_sun(ephemeris *e, const double place[2]) {
    eraASTROM a;
    eraApco(ERFA_DJ00, e->tt, e->barycentric, e->heliocentric[0], e->x, e->y, e->s, e->rotation,
            radians(place[1]), radians(place[0]), 0, 0, 0, 0, 0, 0, &a);
    double natural[3], proper[3], of_date[3], ascension, declination, azimuth, zenith, unused;
    eraSxp(-1, a.eh, natural);
    eraAb(natural, a.v, a.em, a.bm1, proper);
    eraRxp(a.bpn, proper, of_date);
    eraC2s(of_date, &ascension, &declination);
    eraAtioq(ascension, declination, &a, &azimuth, &zenith, &unused, &unused, &unused);
    return (sun_position){
        .azimuth = azimuth * ERFA_DR2D, .true_elevation = 90 - zenith * ERFA_DR2D, .distance = a.em};
}

// Returns the widest angle between the two suns. An azimuth's error is that over the elevation's cosine.
static double compare_years(int first, int last, int times) {
    static const double corners[][2] = {{90, 0},   {-90, 77},    {0, 180},
                                        {0, -180}, {78.2, 15.6}, {-77.8, 166.7}};
    rng random = {(uint64_t)first};
    double widest = 0;
    for (int i = 0; i < times; i++) {
        double time = rng_between(&random, midnight_of(first, 1, 1), midnight_of(last + 1, 1, 1));
        ephemeris e = ephemeris_at(time);
        for (size_t k = 0; k < 16; k++) {
            double anywhere[2] = {rng_between(&random, -90, 90), rng_between(&random, -180, 180)};
            const double *place = k < sizeof corners / sizeof *corners ? corners[k] : anywhere;
            sun_position ours = sun_find(place, time), theirs = erfa_sun(&e, place);
            double turn = remainder(ours.azimuth - theirs.azimuth, 360);
            assert_true(ours.azimuth >= 0 && ours.azimuth < 360);
            assert_near(ours.distance, theirs.distance, 2e-4);
            double gap = hypot(turn * cos(radians(theirs.true_elevation)),
                               ours.true_elevation - theirs.true_elevation);
            widest = fmax(widest, gap);
            assert_true(gap <= widest);
        }
    }
    printf("From %d to %d the sun is within %.4f degrees of ERFA's.\n", first, last, widest);
    return widest;
}

TEST(the_sun_is_where_erfa_has_it) {
    assert_true(compare_years(1950, 2050, 1500) < 0.0015);
    assert_true(compare_years(1800, 2200, 500) < 0.003);
}

// Reda and Andreas, Solar Position Algorithm for Solar Radiation Applications (2008), appendix A.5.
TEST(nrels_worked_example_holds) {
    const double golden[2] = {39.742476, -105.1786}, midnight = midnight_of(2003, 10, 17) + 7 * 3600;
    sun_position sun = sun_find(golden, midnight + 12 * 3600 + 30 * 60 + 30);
    assert_near(sun.azimuth, 194.34024, 0.001);
    double thinner_air = 820.0 / 1010 * 283 / 284;
    assert_near(sun.true_elevation + thinner_air * (sun.elevation - sun.true_elevation), 90 - 50.11162,
                0.001);
    assert_near(sun_find_day(golden, midnight, midnight + DAY).sunrise - midnight, 6 * 3600 + 12 * 60 + 43,
                2);
}

TEST(refraction_lifts_the_sun_and_never_makes_it_jump) {
    const double equator[2] = {0, 0}, midnight = midnight_of(2026, 3, 20);
    sun_position last = sun_find(equator, midnight + 600);
    for (int second = 610; second < 12 * 3600; second += 10) {
        sun_position sun = sun_find(equator, midnight + second);
        double lift = sun.elevation - sun.true_elevation;
        assert_true(sun.elevation > last.elevation && sun.elevation < last.elevation + 0.08);
        assert_true(lift >= 0 && (lift == 0 || sun.true_elevation > -2));
        // The almanacs' value on the horizon is 34 minutes of arc.
        if (fabs(sun.elevation) < 0.03)
            assert_near(lift, 34.0 / 60, 0.015);
        last = sun;
    }
}

TEST(north_turns_a_direction_clockwise) {
    static const double cases[][6] = {
        {0, 0, 0, 0, 0, -1}, {90, 0, 0, 1, 0, 0}, {0, 0, 90, 1, 0, 0}, {90, 30, 90, 0, 0.5, 0.8660254}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double direction[3];
        sun_direction(cases[i][0], cases[i][1], cases[i][2], direction);
        for (int k = 0; k < 3; k++)
            assert_near(direction[k], cases[i][3 + k], 1e-7);
    }
}

static void assert_crosses(const double place[2], double time, double way) {
    ephemeris e = ephemeris_at(time);
    assert_near(erfa_sun(&e, place).true_elevation, RISING, 0.0015);
    assert_true(
        way * (sun_find(place, time + 0.5).true_elevation - sun_find(place, time - 0.5).true_elevation) > 0);
}

TEST(a_year_has_its_polar_days_and_nights) {
    // The last two are the least and the most days with neither a sunrise nor a sunset.
    static const double places[][4] = {{48.86, 2.35, 0, 0},
                                       {-17, -179.9, 0, 0},
                                       {69.65, 18.96, 115, 119},
                                       {-77.85, 166.67, 234, 240},
                                       {90, 0, 363, 363}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const double *place = places[i];
        int polar = 0;
        for (int day = 0; day < 365; day++) {
            double start = midnight_of(2026, 1, 1) + day * DAY - place[1] * 240;
            sun_day d = sun_find_day(place, start, start + DAY);
            polar += isnan(d.sunrise) && isnan(d.sunset);
            for (int hour = 0; hour < 24 && isnan(d.sunrise) && isnan(d.sunset); hour += 6)
                assert_true((sun_find(place, start + hour * 3600).true_elevation > RISING) ==
                            d.starts_in_daylight);
            if (!isnan(d.sunrise) && (day % 7 == 0 || place[0] == 90))
                assert_crosses(place, d.sunrise, 1);
            if (!isnan(d.sunset) && (day % 7 == 0 || place[0] == 90))
                assert_crosses(place, d.sunset, -1);
        }
        assert_true(polar >= place[2] && polar <= place[3]);
    }
}

TEST(a_day_of_a_minute_is_found) {
    const double start = midnight_of(2026, 12, 21);
    double place[2] = {67, 0}, highest = -90;
    for (int second = 11 * 3600 + 50 * 60; second < 12 * 3600 + 10 * 60; second++)
        highest = fmax(highest, sun_find(place, start + second).true_elevation);
    place[0] += highest - RISING - 5e-5;
    sun_day d = sun_find_day(place, start, start + DAY);
    assert_near(d.sunset - d.sunrise, 60, 10);
    place[0] += 1e-4;
    d = sun_find_day(place, start, start + DAY);
    assert_true(isnan(d.sunrise) && isnan(d.sunset) && !d.starts_in_daylight);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sun_is_where_erfa_has_it),
        cmocka_unit_test(nrels_worked_example_holds),
        cmocka_unit_test(refraction_lifts_the_sun_and_never_makes_it_jump),
        cmocka_unit_test(north_turns_a_direction_clockwise),
        cmocka_unit_test(a_year_has_its_polar_days_and_nights),
        cmocka_unit_test(a_day_of_a_minute_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
