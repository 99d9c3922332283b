// The steps are those of Meeus, Astronomical Algorithms (1998), chapters 12, 13, 22 and 25, on the largest
// terms of VSOP87 (Bretagnon and Francou 1988). The sun stays on the ecliptic, which it leaves by 0.0003
// degrees at most, and UTC stands for the Earth's rotation, from which it strays by 0.004 degrees at most.
#include "study/sun.h"

#include "base/linear.h"

#include <gnomon/study.h>

#define DAY 86400.0
#define J2000 946728000.0 // 2000-01-01T12:00Z.
#define ARCSECOND (PI / (180 * 3600))

// The seconds by which the ephemeris's clock leads UTC. It drifts, but a minute moves the sun by only 0.0007
// degrees.
#define DELTA_T 69.0

// By the almanacs' convention the sun rises when its centre is 50 minutes of arc below the horizon: 16 for
// its radius and 34 for refraction.
#define RISING_ELEVATION (-50.0 / 60)

// It stands for amplitude * cos(phase + frequency * t) * t^power, with t in Julian millennia from J2000.
typedef struct term {
    double amplitude, phase, frequency;
    int power;
} term;

// The Earth's longitude from the mean equinox of the date, in 1e-8 radians.
static const term longitude_terms[] = {
    {175347046, 0, 0, 0},
    {3341656, 4.6692568, 6283.07585, 0},
    {34894, 4.6261, 12566.1517, 0},
    {3497, 2.7441, 5753.3849, 0},
    {3418, 2.8289, 3.5231, 0},
    {3136, 3.6277, 77713.7715, 0},
    {2676, 4.4181, 7860.4194, 0},
    {2343, 6.1352, 3930.2097, 0},
    {1324, 0.7425, 11506.7698, 0},
    {1273, 2.0371, 529.691, 0},
    {1199, 1.1096, 1577.3435, 0},
    {990, 5.233, 5884.927, 0},
    {902, 2.045, 26.298, 0},
    {857, 3.508, 398.149, 0},
    {780, 1.179, 5223.694, 0},
    {753, 2.533, 5507.553, 0},
    {505, 4.583, 18849.228, 0},
    {492, 4.205, 775.523, 0},
    {357, 2.92, 0.067, 0},
    {628331966747, 0, 0, 1},
    {206059, 2.678235, 6283.07585, 1},
    {4303, 2.6351, 12566.1517, 1},
    {52919, 0, 0, 2},
    {8720, 1.0721, 6283.0758, 2},
};

// Its distance from the sun, in 1e-8 astronomical units.
static const term distance_terms[] = {
    {100013989, 0, 0, 0},
    {1670700, 3.0984635, 6283.07585, 0},
    {13956, 3.05525, 12566.1517, 0},
    {103019, 1.10749, 6283.07585, 1},
};

static double degrees(double angle) {
    return angle * (180 / PI);
}

static double sum_terms(const term *terms, size_t count, double millennia) {
    double powers[] = {1, millennia, millennia * millennia}, sum = 0;
    for (const term *t = terms; t < terms + count; t++)
        sum += t->amplitude * cos(t->phase + t->frequency * millennia) * powers[t->power];
    return sum * 1e-8;
}

// The sun from the Earth's centre, in radians.
typedef struct geocentric_sun {
    double hour_angle; // West of Greenwich.
    double declination, distance;
} geocentric_sun;

static geocentric_sun find_geocentric(double time) {
    double days = (time - J2000) / DAY, centuries = (days + DELTA_T / DAY) / 36525;
    double distance = sum_terms(distance_terms, sizeof distance_terms / sizeof(term), centuries / 10);
    double longitude = PI + sum_terms(longitude_terms, sizeof longitude_terms / sizeof(term), centuries / 10);

    double moon_node = radians(125.04452 - 1934.136261 * centuries);
    double nutation = (-17.20 * sin(moon_node) - 1.32 * sin(2 * longitude)) * ARCSECOND;
    double obliquity =
        (84381.448 - 46.815 * centuries + 9.20 * cos(moon_node) + 0.57 * cos(2 * longitude)) * ARCSECOND;
    double aberration = -20.4898 * ARCSECOND / distance;
    longitude += nutation + aberration;

    double mean_sidereal = 280.46061837 + 360.98564736629 * days + 0.000387933 * centuries * centuries;
    double sidereal = radians(fmod(mean_sidereal, 360)) + nutation * cos(obliquity);
    double right_ascension = atan2(cos(obliquity) * sin(longitude), cos(longitude));
    return (geocentric_sun){sidereal - right_ascension, asin(sin(obliquity) * sin(longitude)), distance};
}

// Saemundsson's formula (1986), for 1010 hPa and 10 degrees Celsius. It means nothing once the sun has set,
// so it fades out over the next degree, and the sun never jumps.
static double refraction(double true_elevation) {
    double e = fmax(true_elevation, RISING_ELEVATION);
    double lift = 1.02 / 60 / tan(radians(e + 10.3 / (e + 5.11)));
    return fmax(lift, 0) * fmax(1 - (e - true_elevation), 0);
}

sun_position sun_find(const double place[2], double time) {
    geocentric_sun sun = find_geocentric(time);
    double latitude = radians(place[0]), hour_angle = sun.hour_angle + radians(place[1]);
    double polar = sin(sun.declination), meridian = cos(sun.declination) * cos(hour_angle);
    double east = -cos(sun.declination) * sin(hour_angle);
    double north = polar * cos(latitude) - meridian * sin(latitude);
    // The observer stands one Earth's radius above the centre, which is the parallax.
    double up = polar * sin(latitude) + meridian * cos(latitude) - 8.794 * ARCSECOND / sun.distance;
    double elevation = degrees(atan2(up, hypot(east, north)));
    return (sun_position){.azimuth = fmod(degrees(atan2(east, north)) + 360, 360),
                          .elevation = elevation + refraction(elevation),
                          .true_elevation = elevation,
                          .distance = sun.distance};
}

void sun_direction(double azimuth, double elevation, double north, double direction[3]) {
    double bearing = radians(azimuth + north), level = cos(radians(elevation));
    direction[0] = sin(bearing) * level;
    direction[1] = sin(radians(elevation));
    direction[2] = -cos(bearing) * level;
}

// Each step is too short for the sun to reach the horizon at its greatest speed, or else a second long. So
// even a polar day of a minute is found.
sun_day sun_find_day(const double place[2], double start, double end) {
    double degrees_a_second = (361 * cos(radians(place[0])) + 0.5) / DAY;
    double height = sun_find(place, start).true_elevation - RISING_ELEVATION;
    sun_day day = {height > 0, NAN, NAN};
    for (double time = start; time < end;) {
        double next = fmin(time + fmax(fabs(height) / degrees_a_second, 1), end);
        double next_height = sun_find(place, next).true_elevation - RISING_ELEVATION;
        if ((height > 0) != (next_height > 0)) {
            double crossing = time + (next - time) * height / (height - next_height);
            if (height > 0)
                day.sunset = crossing;
            else if (isnan(day.sunrise))
                day.sunrise = crossing;
        }
        time = next;
        height = next_height;
    }
    return day;
}

bool sun_check_place(const char *field, const double place[2], failure *why) {
    return (fabs(place[0]) <= 90 && fabs(place[1]) <= 180) ||
           FAIL(why, "%s is %g, %g, but must be a latitude from -90 to 90 and a longitude from -180 to 180",
                field, place[0], place[1]);
}

bool sun_check_time(const char *field, double time, failure *why) {
    // Two days to spare let every zone have its first and last days whole.
    const double first = -5364662400 - 2 * DAY, last = 7289654400 + 2 * DAY;
    _Static_assert(GNR_FIRST_YEAR == 1800 && GNR_LAST_YEAR == 2200,
                   "these are the years' first and last times");
    return (time >= first && time <= last) ||
           FAIL(why, "%s is %g, but must be a time in the years %d to %d, in seconds since 1970", field, time,
                GNR_FIRST_YEAR, GNR_LAST_YEAR);
}
