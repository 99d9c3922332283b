// The sun's path through one record of the weather, while it is seen above the horizon.
#ifndef GNOMON_STUDY_WEATHER_SUN_PATH_H
#define GNOMON_STUDY_WEATHER_SUN_PATH_H

#include "base/linear.h"
#include "study/weather/weather.h"

#define SUN_PATH_STEP 300 // The longest, in seconds.

typedef struct sun_path {
    uint32_t count; // Of the steps at whose middles the sun is up.
    double times[3600 / SUN_PATH_STEP];
    dvec3 suns[3600 / SUN_PATH_STEP]; // Unit vectors in the scene's frame.
    double share;                     // Of the record that those steps take.
    // Their mean, whose Y is what level ground gets of the direct light. With no step it is on the horizon,
    // above the sun.
    dvec3 mean;
    double extraterrestrial; // The sun's irradiance above the atmosphere, in W/m^2.
} sun_path;

// `north` is as in gnr_study_desc.
void sun_path_trace(const gnr_weather *w, const weather_record *record, double north, sun_path *path);

// The relative optical air mass toward a sun whose elevation has this sine.
double air_mass(double height);

#endif
