// Reads an EnergyPlus weather file, by the data dictionary in EnergyPlus's "Auxiliary Programs".
#ifndef GNOMON_STUDY_WEATHER_EPW_H
#define GNOMON_STUDY_WEATHER_EPW_H

#include "study/weather/weather.h"

// What matters only while the weather is loaded.
typedef struct epw_header {
    uint32_t period_count;
    uint32_t last_day; // Of the last data period, or CALENDAR_DAYS if it is not given as month/day.
    bool is_from_pvgis;
    double pvgis_offset; // The hours from a label to the instant of its light, or NAN.
} epw_header;

// Fills `w` but for its counts of years. Each record is timed by its label, and has its gaps.
bool epw_read(const char *path, gnr_weather *w, epw_header *header, failure *why);

#endif
