// Where and when a study takes place, from its flags and its weather file.
#ifndef GNOMON_CLI_STUDY_PERIOD_H
#define GNOMON_CLI_STUDY_PERIOD_H

#include "cli/flags/options.h"
#include "host/shot.h"
#include "host/zone.h"

#include <gnomon/study.h>

typedef struct period {
    date first, last;
    uint32_t day_count; // It is 0 if no measure depends on the time, and then no other field is set.
    bool has_years;     // Otherwise the days are those of a typical year.

    double place[2];
    time_zone zone;
    double *midnights;    // Only sun hours need them.
    gnr_weather *weather; // It may be null.
    gnr_weather_info weather_info;
} period;

// Reads the dates, and checks that each measure has what it needs. Any failure is wrong usage.
bool period_read(period *p, const options *o, failure *why);

// Loads the weather, and settles the place and the clock. Call period_free whether or not this succeeds.
bool period_settle(period *p, const options *o, shot_listener listener, failure *why);
void period_free(period *p);

gnr_study_desc period_describe_study(const period *p, const options *o);

// As 2026-03-21, or as 03-21 in a typical year.
time_text period_date_text(const period *p, date d);

// As Europe/Paris or UTC+01:00.
time_text period_zone_text(const period *p, const options *o);

// For people: "21 March 2026 to 21 June 2026", and degrees north or south and east or west.
failure period_days_text(const period *p);
failure period_place_text(const double place[2]);

#endif
