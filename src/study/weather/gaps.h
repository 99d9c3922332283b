// Fills the weather's gaps, and makes its three columns agree.
#ifndef GNOMON_STUDY_WEATHER_GAPS_H
#define GNOMON_STUDY_WEATHER_GAPS_H

#include "study/weather/weather.h"

// Afterwards each record's diffuse and direct light add up to its global light on level ground. Fails for a
// gap that is too long to fill.
bool weather_fill_gaps(const gnr_weather_desc *desc, gnr_weather *w, failure *why);

#endif
