// A weather file's sunlight, on the right clock and with no gaps. It stands behind study.h's gnr_weather.
#ifndef GNOMON_STUDY_WEATHER_WEATHER_H
#define GNOMON_STUDY_WEATHER_WEATHER_H

#include "base/failure.h"
#include "study/weather/calendar.h"

#include <gnomon/study.h>

// The mean irradiances over one interval, in W/m^2. Until the gaps are filled, a missing one is NAN.
typedef struct weather_record {
    double start;          // A time, as in study.h.
    float global, diffuse; // On level ground.
    float direct;          // On a plane that faces the sun.
    uint32_t line;         // In the file.
    uint32_t day;          // As in calendar.h.
} weather_record;

struct gnr_weather {
    char name[256];
    double place[2], utc_offset; // As in gnr_weather_info.
    uint32_t records_per_hour;
    uint32_t record_count; // They make whole days.
    weather_record *records;
    uint32_t year_counts[CALENDAR_DAYS]; // How many times the file holds each day.
    bool is_partial;                     // It holds less than a year, and its header agrees.
};

// Fills a zeroed `w`. The caller frees its records, even after a failure.
bool weather_load(const gnr_weather_desc *desc, gnr_weather *w, failure *why);

// In seconds.
static inline double weather_interval(const gnr_weather *w) {
    return 3600.0 / w->records_per_hour;
}

// What turns one of a record's irradiances into its part of a mean year, in kWh/m^2.
double weather_weigh(const gnr_weather *w, const weather_record *record);

// Tells the host, if it listens, after the path of the file.
void weather_warn(const gnr_weather_desc *desc, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
