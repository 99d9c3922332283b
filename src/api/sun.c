// The sun by place and time.
#include "study/sun.h"

#include "api/arguments.h"

#include <gnomon/study.h>

#define LONGEST_DAY (48 * 3600) // A zone that crosses the date line has one so long.

bool gnr_find_sun(const double place[2], double time, gnr_sun_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(place, "place is null");
    if (!sun_check_place("place", place, why) || !sun_check_time("time", time, why))
        return false;
    sun_position sun = sun_find(place, time);
    gnr_sun_info own = {
        .azimuth = sun.azimuth, .elevation = sun.elevation, .true_elevation = sun.true_elevation};
    return GIVE(gnr_sun_info, &own, info);
}

bool gnr_find_day(const double place[2], double start, double end, gnr_day_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(place, "place is null");
    if (!sun_check_place("place", place, why) || !sun_check_time("start", start, why) ||
        !sun_check_time("end", end, why))
        return false;
    EXPECT(end >= start && end - start <= LONGEST_DAY,
           "end is %g hours after start, but must be from 0 to 48", (end - start) / 3600);
    sun_day day = sun_find_day(place, start, end);
    gnr_day_info own = {
        .starts_in_daylight = day.starts_in_daylight, .sunrise = day.sunrise, .sunset = day.sunset};
    return GIVE(gnr_day_info, &own, info);
}
