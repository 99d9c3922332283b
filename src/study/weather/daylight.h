// Turns a period of weather into the weighted directions of the irradiation measure.
#ifndef GNOMON_STUDY_WEATHER_DAYLIGHT_H
#define GNOMON_STUDY_WEATHER_DAYLIGHT_H

#include "render/sums/summer.h"
#include "study/weather/weather.h"

typedef struct daylight_desc {
    const gnr_weather *weather;
    uint32_t first_date[2], last_date[2]; // As in gnr_study_desc. They are checked here.
    bool skips_leap_day;                  // The same.
    double north;                         // The same.
    // Directions that cover the upper hemisphere in the scene's frame. Each weight is in proportion to the
    // solid angle that its direction stands for.
    const sum_direction *sky;
    uint32_t sky_count;
} daylight_desc;

// All is in kWh/m^2, and the directions are to be weighed by the cosine.
typedef struct daylight_sum {
    sum_direction *directions; // The sky's, in the order given, and then the suns. The caller frees them.
    uint32_t count;
    double global; // What they bring to open level ground, which reflects it.
} daylight_sum;

// Fails for a date that does not exist, and for a period that the file does not cover.
bool daylight_gather(const daylight_desc *desc, daylight_sum *light, failure *why);

#endif
