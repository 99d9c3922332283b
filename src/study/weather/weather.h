// A weather file's sunlight, with its gaps filled. It stands behind study.h's gnr_weather.
#ifndef GNOMON_STUDY_WEATHER_WEATHER_H
#define GNOMON_STUDY_WEATHER_WEATHER_H

#include "base/failure.h"

#include <gnomon/study.h>

// The mean irradiances over one interval, in W/m^2.
typedef struct weather_record {
    double start;                  // A time, as in study.h.
    float global, direct, diffuse; // The direct light is on a plane that faces the sun, and the others are level.
    uint32_t line;                 // In the file.
    uint8_t month, day;
} weather_record;

struct gnr_weather {
    char name[256];
    double place[2], utc_offset; // As in gnr_weather_info.
    double interval;             // Of each record, in seconds.
    uint32_t record_count;
    weather_record *records;
};

#endif
