// What a heatmap must know of all its sensors. It reads them in runs, and never holds them all.
#ifndef GNOMON_STUDY_HEATMAP_CENSUS_H
#define GNOMON_STUDY_HEATMAP_CENSUS_H

#include "base/random.h"
#include "study/sensors/sensors.h"

// It fills in the walk's failure before it returns false.
typedef bool (*run_taker)(void *user, const gnr_sensor_range *run);

// Gives the sensors' positions and normals, in order, in runs of about one length.
bool census_walk(const gnr_sensors *sensors, run_taker take, void *user, failure *why);

// Picks about one sensor in `stride`, at random, since an even stride could fall in step with a grid's rows.
static inline bool census_picks(uint32_t sensor, uint32_t stride) {
    return rng_below(&(rng){sensor}, stride) == 0;
}

typedef struct census {
    uint32_t count;
    dbox bounds, upward_bounds; // Of all the sensors, and of those that face up.
    // An even sample of the latter.
    uint32_t sample_count;
    struct census_sample {
        dvec3 position;
        uint32_t sensor;
    } * samples;
} census;

// The caller frees `samples` either way.
bool census_take(const gnr_sensors *sensors, census *c, failure *why);

#endif
