#include "study/weather/sun_path.h"

#include "study/sun.h"

// The value that Perez's and Erbs's models are used with, in W/m^2.
#define SOLAR_CONSTANT 1367.0

static dvec3 toward(double azimuth, double elevation, double north) {
    double direction[3];
    sun_direction(azimuth, elevation, north, direction);
    return dvec3_from_doubles(direction);
}

void sun_path_trace(const gnr_weather *w, const weather_record *record, double north, sun_path *path) {
    double interval = weather_interval(w);
    sun_position middle = sun_find(w->place, record->start + interval / 2);
    *path = (sun_path){.mean = toward(middle.azimuth, 0, north),
                       .extraterrestrial = SOLAR_CONSTANT / (middle.distance * middle.distance)};
    // The sun climbs at most 7.5 degrees in half an hour, and refraction lifts it by less than 1.
    if (middle.elevation < -8.5)
        return;
    uint32_t steps = (uint32_t)ceil(interval / SUN_PATH_STEP);
    dvec3 sum = {0};
    for (uint32_t i = 0; i < steps; i++) {
        double time = record->start + (i + 0.5) * interval / steps;
        sun_position sun = steps == 1 ? middle : sun_find(w->place, time);
        if (sun.elevation <= 0)
            continue;
        path->times[path->count] = time;
        path->suns[path->count] = toward(sun.azimuth, sun.elevation, north);
        sum = dvec3_add(sum, path->suns[path->count++]);
    }
    path->share = (double)path->count / steps;
    if (path->count > 0)
        path->mean = dvec3_scale(sum, 1.0 / path->count);
}

// Kasten and Young (1989).
double air_mass(double height) {
    return 1 / (height + 0.50572 * pow(asin(fmin(height, 1)) * (180 / PI) + 6.07995, -1.6364));
}
