// Where the sun is, for a place and a time. Places and times are those of gnomon/study.h, and angles are in
// degrees.
#ifndef GNOMON_STUDY_SUN_H
#define GNOMON_STUDY_SUN_H

#include "base/failure.h"

typedef struct sun_position {
    double azimuth;        // Clockwise from true north, from 0 to below 360.
    double elevation;      // With refraction.
    double true_elevation; // Without it.
    double distance;       // In astronomical units.
} sun_position;

// `field` is the name that the message gives to the value.
bool sun_check_place(const char *field, const double place[2], failure *why);
bool sun_check_time(const char *field, double time, failure *why);

// The centre of the sun's disc, as seen from sea level.
sun_position sun_find(const double place[2], double time);

// The unit vector toward a bearing in the scene's frame, where true north is `north` degrees clockwise from
// -Z as seen from above.
void sun_direction(double azimuth, double elevation, double north, double direction[3]);

typedef struct sun_day {
    bool starts_in_daylight;
    double sunrise, sunset; // The first sunrise and the last sunset, or NAN.
} sun_day;

sun_day sun_find_day(const double place[2], double start, double end);

#endif
