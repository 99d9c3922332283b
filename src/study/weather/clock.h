// Settles when each record's light fell.
#ifndef GNOMON_STUDY_WEATHER_CLOCK_H
#define GNOMON_STUDY_WEATHER_CLOCK_H

#include "study/weather/epw.h"

// Moves the records of a file from PVGIS to their true times. Any other file keeps its labels, and gets a
// warning if its light does not fit them.
void weather_set_clock(const gnr_weather_desc *desc, const epw_header *header, gnr_weather *w);

#endif
