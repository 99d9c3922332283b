#include "host/sunlight.h"

#include <math.h>
#include <string.h>

static const double timed_sun_at_rest[2] = {180, 45};

gnr_sun_info sunlight_find(const shot_settings *settings, moment when) {
    gnr_sun_info sun = gnr_default_sun_info();
    if (!gnr_find_sun(settings->place, when.time, &sun, NULL))
        sun.azimuth = sun.elevation = sun.true_elevation = NAN;
    return sun;
}

moment sunlight_highest(const shot_settings *settings) {
    moment best = settings->when;
    double highest = -INFINITY;
    for (uint32_t i = 0; i < settings->times.count; i++) {
        double elevation = sunlight_find(settings, settings->times.moments[i]).elevation;
        best = elevation > highest ? settings->times.moments[i] : best;
        highest = fmax(highest, elevation);
    }
    return best;
}

static void turn_by_north(const shot_settings *settings, const double from_true_north[2], double bearing[2]) {
    bearing[0] = fmod(from_true_north[0] + settings->north, 360);
    bearing[1] = from_true_north[1];
}

void sunlight_added(const shot_settings *settings, double bearing[2]) {
    turn_by_north(settings, sunlight_is_timed(settings) ? timed_sun_at_rest : settings->sun, bearing);
}

void sunlight_turned(const shot_settings *settings, double bearing[2]) {
    if (sunlight_is_timed(settings) && isnan(settings->turn_sun[0])) {
        gnr_sun_info sun = sunlight_find(settings, settings->when);
        turn_by_north(settings, (double[]){sun.azimuth, sun.elevation}, bearing);
    } else {
        turn_by_north(settings, settings->turn_sun, bearing);
    }
}

void sunlight_drop_time(shot_settings *settings) {
    memcpy(settings->sun, timed_sun_at_rest, sizeof settings->sun);
    settings->place[0] = settings->place[1] = NAN;
    settings->zone_name = NULL;
    settings->at.count = settings->times.count = 0;
}
