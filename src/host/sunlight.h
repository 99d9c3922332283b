// The sun that a shot's settings ask for, as the bearings of render.h, whose north is always -Z.
#ifndef GNOMON_HOST_SUNLIGHT_H
#define GNOMON_HOST_SUNLIGHT_H

#include "host/settings.h"

#include <gnomon/study.h>

// Whether a place and a time give the sun.
static inline bool sunlight_is_timed(const shot_settings *settings) {
    return settings->times.count > 0;
}

// Where it is then, from true north. Its angles are NAN outside the years that it is known for.
gnr_sun_info sunlight_find(const shot_settings *settings, moment when);

// Of the settings' times, the one with the highest sun.
moment sunlight_highest(const shot_settings *settings);

// These give gnr_stage_desc's `sun` and `turn_sun`. A timed sun is added at one bearing and then turned, so
// a picture does not depend on the time that its scene was loaded for.
void sunlight_added(const shot_settings *settings, double bearing[2]);
void sunlight_turned(const shot_settings *settings, double bearing[2]);

// Makes settings whose timed sun has been turned by hand say the same without a time.
void sunlight_drop_time(shot_settings *settings);

#endif
